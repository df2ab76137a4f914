#include "baselines/chains/esc.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "baselines/parts/independent_blocks.hpp"

namespace mdcbench {
namespace {

/// Fits each dimension on the first rows of `sample`, and marks its mistakes on the others.
Matrix<std::uint8_t> held_out_mistakes(const Features& x, const Targets& y,
                                       std::span<const std::size_t> sample, const EscOptions& options,
                                       Context& context) {
    constexpr double round_off = 1e-9;  // keeps a whole product, such as 0.67 * 300, from flooring too low
    const auto fitted =
        static_cast<std::size_t>(options.inner_share * static_cast<double>(sample.size()) + round_off);
    if (fitted == 0 || fitted >= sample.size()) return {0, y.dimensions()};

    const std::span<const std::size_t> inner = sample.first(fitted);
    const std::span<const std::size_t> held_out = sample.subspan(fitted);
    const std::vector<BlockClassifier> classifiers = learn_blocks(
        x.select_rows(inner), joint_labels_of_each(y.select_rows(inner), single_blocks(y.dimensions())),
        options.chains.learner, context);
    const Prediction predicted = predict_blocks(classifiers, x.select_rows(held_out), Shape::of(x, y));
    Matrix<std::uint8_t> mistakes(held_out.size(), y.dimensions());
    for (std::size_t i = 0; i < held_out.size(); ++i) {
        for (std::size_t j = 0; j < y.dimensions(); ++j) {
            mistakes(i, j) = predicted.classes(i, j) != y(held_out[i], j) ? 1 : 0;
        }
    }
    return mistakes;
}

/// For two dimensions with `first` and `second` mistakes in `rows` rows, `both` of them in common.
double chi_squared(double rows, double first, double second, double both) {
    const auto by_mistakes = [&](double common) {
        return std::array{rows - first - second + common, first + second - 2 * common, common};
    };
    const std::array observed = by_mistakes(both);
    const std::array expected = by_mistakes(first * second / rows);
    double sum = 0;
    for (std::size_t c = 0; c < observed.size(); ++c) {
        sum += (observed[c] - expected[c]) * (observed[c] - expected[c]) / expected[c];
    }
    return sum;
}

std::vector<Block> random_partition(std::size_t q, Random& random) {
    const std::vector<std::size_t> order = random.permutation(q);
    std::vector<Block> blocks(1 + random.below(q));
    for (std::size_t at = 0; at < q; ++at) {
        blocks[at < blocks.size() ? at : random.below(blocks.size())].push_back(order[at]);
    }
    return blocks;
}

double dependence_on(const Block& block, std::span<const double> dependence) {
    double sum = 0;
    for (const std::size_t j : block) sum += dependence[j];
    return sum;
}

ChainPlan plan_member(const Features& x, const Targets& y, const EscOptions& options, Random& random,
                      Context& context) {
    std::vector<std::size_t> rows = sample_rows(y.rows(), options.chains.sample_share, random);
    std::vector<Block> blocks = random_partition(y.dimensions(), random);
    if (y.dimensions() > 1 && options.annealing_steps > 0) {
        const std::optional<Matrix<double>> dependence =
            mistake_dependence(held_out_mistakes(x, y, rows, options, context), options.critical_value);
        if (dependence) blocks = anneal(std::move(blocks), *dependence, options.annealing_steps, random);
    }
    random.shuffle<Block>(blocks);
    for (Block& block : blocks) std::sort(block.begin(), block.end());
    std::sort(rows.begin(), rows.end());
    std::vector<JointLabels> links = joint_labels_of_each(y.select_rows(rows), blocks);
    return {std::move(rows), std::move(links)};
}

}  // namespace

std::optional<Matrix<double>> mistake_dependence(const Matrix<std::uint8_t>& mistakes,
                                                 double critical_value) {
    const std::size_t q = mistakes.cols();
    const auto rows = static_cast<double>(mistakes.rows());
    Matrix<double> both(q, q);
    for (std::size_t i = 0; i < mistakes.rows(); ++i) {
        for (std::size_t r = 0; r < q; ++r) {
            if (mistakes(i, r) == 0) continue;
            for (std::size_t s = 0; s <= r; ++s) both(r, s) += mistakes(i, s);
        }
    }
    Matrix<double> dependence(q, q);
    for (std::size_t r = 0; r < q; ++r) {
        if (both(r, r) == 0 || both(r, r) == rows) return std::nullopt;
        for (std::size_t s = 0; s < r; ++s) {
            dependence(r, s) = chi_squared(rows, both(r, r), both(s, s), both(r, s)) - critical_value;
            dependence(s, r) = dependence(r, s);
        }
    }
    return dependence;
}

std::vector<Block> anneal(std::vector<Block> blocks, const Matrix<double>& dependence, std::size_t steps,
                          Random& random) {
    for (std::size_t step = 0; step < steps; ++step) {
        const std::size_t from = random.below(blocks.size());
        const std::size_t j = blocks[from][random.below(blocks[from].size())];
        const std::size_t to = random.below(blocks.size());  // `from` itself stands for a new block
        const double joined = to == from ? 0 : dependence_on(blocks[to], dependence.row(j));
        const double gain = 2 * (joined - dependence_on(blocks[from], dependence.row(j)));
        const double cooling = static_cast<double>(step) / static_cast<double>(steps);
        if (gain <= 0 && random.uniform() >= 2 / (1 + std::exp(-gain * cooling))) continue;

        std::erase(blocks[from], j);
        (to == from ? blocks.emplace_back() : blocks[to]).push_back(j);
        std::erase(blocks, Block{});
    }
    return blocks;
}

std::unique_ptr<const Method> make_esc(const EscOptions& options) {
    const auto plan = [options](const Features& x, const Targets& y, Random& random, Context& context) {
        return plan_member(x, y, options, random, context);
    };
    return make_chain_ensemble(plan, options.chains,
                               "Chains of logistic regressions over blocks of dependent dimensions vote; a "
                               "class's weights are means over the chains and its class combinations.");
}

}  // namespace mdcbench
