#include "baselines/kernel/sparse_code.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/numeric/aligned.hpp"
#include "core/numeric/kernels/kernels.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/momentum.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/parallel.hpp"
#include "core/table/folds.hpp"

namespace mdcbench {
namespace {

/// Scales v to length 1, or says that it is too short to have a direction.
bool normalise(std::span<double> v) {
    constexpr double round_off = 1e-12;
    const double length = std::sqrt(dot(v, v));
    if (!(length > round_off)) return false;
    for (double& entry : v) entry /= length;
    return true;
}

AlignedVector<float> padded_floats(const Matrix<double>& a, std::size_t width) {
    AlignedVector<float> values(a.rows() * width);
    for (std::size_t i = 0; i < a.rows(); ++i) {
        for (std::size_t j = 0; j < a.cols(); ++j) values[i * width + j] = static_cast<float>(a(i, j));
    }
    return values;
}

/// The D that minimises tr(D gram D') / 2 + <slope, D> + penalty |D|_1, by accelerated proximal gradient
/// steps. They stop far above the round-off of single precision.
Matrix<double> lasso_offset(const Matrix<double>& gram, const Matrix<double>& slope, double penalty) {
    constexpr std::size_t most_steps = 1000;
    constexpr float least_move = 1e-4F;
    const auto step = static_cast<float>(1 / (2 * std::sqrt(inner_product(gram, gram))));
    const auto threshold = static_cast<float>(step * penalty);
    const ProductKernels<float>& simd = product_kernels<float>();
    const std::size_t width = simd.padded(gram.cols());
    const AlignedVector<float> right = padded_floats(gram, width);
    const AlignedVector<float> slopes = padded_floats(slope, width);
    AlignedVector<float> offset(slopes.size());
    AlignedVector<float> ahead = offset;  // where the momentum leads
    AlignedVector<float> next;
    Momentum momentum;
    momentum.next();
    for (std::size_t t = 0; t < most_steps; ++t) {
        stop_point();
        next = slopes;
        simd.dense({next.data(), width}, {ahead.data(), width, 1}, {right.data(), width}, slope.rows(),
                   gram.rows(), width);
        const auto share = static_cast<float>(momentum.next());
        for (std::size_t at = 0; at < next.size(); ++at) {
            const float moved = soft_threshold(ahead[at] - step * next[at], threshold);
            ahead[at] = moved + share * (moved - offset[at]);
            next[at] = moved;
        }
        const auto stays = [](float a, float b) { return std::abs(a - b) < least_move; };
        if (t > 0 && std::ranges::equal(next, offset, stays)) break;
        offset.swap(next);
    }
    Matrix<double> result(slope.rows(), slope.cols());
    for (std::size_t i = 0; i < result.rows(); ++i)
        std::copy_n(&offset[i * width], result.cols(), result.row(i).begin());
    return result;
}

}  // namespace

std::vector<DimensionSet> slem_groups(std::span<const std::size_t> class_counts) {
    std::vector<std::size_t> order = all_rows(class_counts.size());
    std::ranges::stable_sort(order, {}, [&](std::size_t j) { return class_counts[j]; });
    const std::size_t paired = order.size() / 2 * 2;
    std::vector<DimensionSet> groups;
    for (std::size_t at = 0; at < paired / 2; ++at) {
        const auto [low, high] = std::minmax(order[at], order[paired - 1 - at]);
        groups.push_back({low, high});
    }
    if (paired < order.size()) groups.push_back({order.back()});
    return groups;
}

Matrix<double> random_words(std::size_t count, Random& random) {
    Matrix<double> words(count, count - 1);
    for (double& entry : words.values()) entry = random.normal();
    for (std::size_t c = 0; c < count; ++c) normalise(words.row(c));
    return words;
}

Matrix<double> recover_near(const Matrix<double>& v, const Matrix<double>& words, const Matrix<double>& f,
                            double penalty) {
    const Matrix<double> gram = multiply(words, transposed(words));
    Matrix<double> misfit = multiply(v, words);
    add_scaled(misfit, -1, f);
    const Matrix<double> slope_at_v = multiply(misfit, transposed(words));

    // The rows do not depend on each other, so a few at a time are solved within the cache.
    constexpr std::size_t rows_at_once = 96;
    Matrix<double> w = v;
    parallel_chunks(v.rows(), rows_at_once, [&](std::size_t first, std::size_t last) {
        const Matrix<double> offset = lasso_offset(gram, row_range(slope_at_v, first, last - first), penalty);
        for (std::size_t i = first; i < last; ++i) add_scaled(w.row(i), 1, offset.row(i - first));
    });
    return w;
}

std::vector<std::size_t> pursue_words(std::span<const double> signal, const Matrix<double>& words,
                                      std::span<const std::size_t> starts) {
    const std::size_t groups = starts.size() - 1;
    std::vector<std::size_t> chosen(groups);
    std::vector<bool> closed(groups);
    std::vector<double> residual(signal.begin(), signal.end());
    std::vector<std::vector<double>> basis;  // orthonormal, of the words so far
    for (std::size_t round = 0; round < groups; ++round) {
        std::optional<double> best;
        std::size_t group = 0;
        for (std::size_t g = 0; g < groups; ++g) {
            for (std::size_t c = starts[g]; !closed[g] && c < starts[g + 1]; ++c) {
                const double match = std::abs(dot(words.row(c), residual));
                if (best && !(match > *best)) continue;
                best = match;
                group = g;
                chosen[g] = c - starts[g];
            }
        }
        closed[group] = true;
        const std::span<const double> word = words.row(starts[group] + chosen[group]);
        std::vector<double> direction(word.begin(), word.end());
        for (const std::vector<double>& earlier : basis)
            add_scaled(direction, -dot(direction, earlier), earlier);
        if (!normalise(direction)) continue;
        add_scaled(residual, -dot(residual, direction), direction);
        basis.push_back(std::move(direction));
    }
    return chosen;
}

}  // namespace mdcbench
