#include "core/numeric/kernels/kernels.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>
#include <optional>
#include <stdexcept>

#include "core/numeric/vectors.hpp"
#include "core/support/lists.hpp"

// Highway compiles this file once per instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/numeric/kernels/kernels.cpp"
#ifndef HWY_DISABLED_TARGETS
#ifdef __aarch64__
// Scalable vectors cannot be kept in arrays.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#else
// These would add only compile time.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL)
#endif
#endif
#include <hwy/foreach_target.h>
//
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mdcbench::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#include "core/numeric/kernels/products_kernel.hpp"
//
#include "core/numeric/kernels/adam_kernel.hpp"
#include "core/numeric/kernels/distance_kernel.hpp"
#include "core/numeric/kernels/gram_kernel.hpp"
#include "core/numeric/kernels/histogram_kernel.hpp"
#include "core/numeric/kernels/logistic_kernel.hpp"
#include "core/numeric/kernels/row_kernel.hpp"
#include "core/numeric/kernels/smo_kernel.hpp"
#include "core/numeric/kernels/vector_kernel.hpp"

template <typename T>
constexpr ProductKernels<T> product_table{
    lanes<T>,    dense_product<T>,    sparse_product<T>, sparse_product_transposed<T>,
    logistic<T>, add_to_histogram<T>, distances<T>,      gaussian<T>};

const Kernels* kernel_table() {
    static const Kernels table{hwy::TargetName(HWY_TARGET),
                               product_table<float>,
                               product_table<double>,
                               close_points,
                               box_distances,
                               row_scores,
                               row_transfer,
                               adam,
                               dissimilarities,
                               add_dissimilarities,
                               add_floats,
                               smo_step,
                               smo_partner,
                               dots,
                               add_multiples,
                               substitute};
    return &table;
}

}  // namespace mdcbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdcbench {

HWY_EXPORT(kernel_table);

const Kernels& kernels() {
    return *HWY_DYNAMIC_DISPATCH(kernel_table)();
}

std::vector<std::string> instruction_sets() {
    static const auto targets = hwy::SupportedAndGeneratedTargets();
    return mapped(targets, [](auto target) { return std::string(hwy::TargetName(target)); });
}

void use_instruction_set(const std::string& name) {
    hwy::SetSupportedTargetsForTest(0);
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        if (name == hwy::TargetName(target)) return hwy::SetSupportedTargetsForTest(target);
    }
    throw std::invalid_argument("this CPU has no instruction set " + name);
}

}  // namespace mdcbench
#endif
