#pragma once

#include <cstddef>
#include <memory>

#include "mdcbench/method.hpp"

namespace mdcbench {

struct KnnOptions {
    std::size_t k = 8;
    bool approximate = false;
};

/// Predicts each dimension's most frequent class among the k nearest training rows.
[[nodiscard]] std::unique_ptr<const Method> make_knn(const KnnOptions& options = {});

}  // namespace mdcbench
