#include "baselines/chains/esc.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "baselines/chains/chain_ensemble.hpp"
#include "core/model/registry.hpp"

namespace mdcbench {
namespace {

struct EscOptions {
    ChainOptions chains;
    double inner_share = 0.67;
    std::size_t annealing_steps = 1000;
    double critical_value = 4.605;  ///< chi-squared with 2 degrees of freedom at level 0.10
};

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
    const Learner& learner = *options.chains.links.learner;
    const JointClassifiers classifiers =
        learn_joint(learner, x, y, plain_labels_of_each(y.select_rows(inner)), context, inner);
    Context unshared(context.seed());  // shared work would keep these classifiers alive
    const Prediction predicted =
        predict_independently(classifiers, learner, x.select_rows(held_out), Shape::of(x, y), unshared);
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

std::vector<DimensionSet> random_partition(std::size_t q, Random& random) {
    const std::vector<std::size_t> order = random.permutation(q);
    std::vector<DimensionSet> sets(1 + random.below(q));
    for (std::size_t at = 0; at < q; ++at) {
        sets[at < sets.size() ? at : random.below(sets.size())].push_back(order[at]);
    }
    return sets;
}

double dependence_on(const DimensionSet& set, std::span<const double> dependence) {
    double sum = 0;
    for (const std::size_t j : set) sum += dependence[j];
    return sum;
}

ChainPlan plan_member(const Features& x, const Targets& y, const EscOptions& options, Random& random,
                      Context& context) {
    std::vector<std::size_t> rows = sample_rows(y.rows(), options.chains.sample_share, random);
    std::vector<DimensionSet> sets = random_partition(y.dimensions(), random);
    if (y.dimensions() > 1 && options.annealing_steps > 0) {
        const Matrix<std::uint8_t> mistakes = held_out_mistakes(x, y, rows, options, context);
        const Targets held_out = y.select_rows(std::span(rows).last(mistakes.rows()));
        const std::optional<Matrix<double>> dependence =
            mistake_dependence(mistakes, options.critical_value, held_out.weights());
        if (dependence) sets = anneal(std::move(sets), *dependence, options.annealing_steps, random);
    }
    random.shuffle<DimensionSet>(sets);
    for (DimensionSet& set : sets) std::ranges::sort(set);
    std::ranges::sort(rows);
    std::vector<JointLabels> links = joint_labels_of_each(y.select_rows(rows), sets);
    return {std::move(rows), std::move(links)};
}

std::unique_ptr<const Method> build_esc(ParameterBinder& bind) {
    EscOptions options{.chains = bind_chains(bind)};
    bind.number("inner_share", options.inner_share, Range::share(),
                "share of a chain's rows that is fitted to find the mistakes on the rest");
    bind.integer("annealing_steps", options.annealing_steps, Range::at_least(0),
                 "moves tried in the search for sets of dimensions");
    bind.number("critical_value", options.critical_value, Range::at_least(0),
                "chi-squared above which two dimensions count as dependent");
    const auto plan = [options](const Features& x, const Targets& y, Random& random, Context& context) {
        return plan_member(x, y, options, random, context);
    };
    return make_chain_ensemble(plan, options.chains,
                               {"Chains over sets of dependent dimensions vote, and each link predicts by " +
                                    options.chains.links.learner->traits().description,
                                "a class's weights are means over the chains and its class combinations"});
}

}  // namespace

std::optional<Matrix<double>> mistake_dependence(const Matrix<std::uint8_t>& mistakes, double critical_value,
                                                 std::span<const double> row_weights) {
    const std::size_t q = mistakes.cols();
    double rows = 0;
    Matrix<double> both(q, q);
    for (std::size_t i = 0; i < mistakes.rows(); ++i) {
        const double weight = row_weights.empty() ? 1 : row_weights[i];
        rows += weight;
        for (std::size_t r = 0; r < q; ++r) {
            if (mistakes(i, r) == 0) continue;
            for (std::size_t s = 0; s <= r; ++s) both(r, s) += weight * mistakes(i, s);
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

std::vector<DimensionSet> anneal(std::vector<DimensionSet> sets, const Matrix<double>& dependence,
                                 std::size_t steps, Random& random) {
    for (std::size_t step = 0; step < steps; ++step) {
        const std::size_t from = random.below(sets.size());
        const std::size_t j = sets[from][random.below(sets[from].size())];
        const std::size_t to = random.below(sets.size());  // `from` itself stands for a new set
        const double joined = to == from ? 0 : dependence_on(sets[to], dependence.row(j));
        const double gain = 2 * (joined - dependence_on(sets[from], dependence.row(j)));
        const double cooling = static_cast<double>(step) / static_cast<double>(steps);
        if (gain <= 0 && random.uniform() >= 2 / (1 + std::exp(-gain * cooling))) continue;

        std::erase(sets[from], j);
        (to == from ? sets.emplace_back() : sets[to]).push_back(j);
        std::erase(sets, DimensionSet{});
    }
    return sets;
}

MethodEntry esc_entry() {
    return {.name = "ESC",
            .help = "Ensemble of super-class classifiers: chains over sets of dependent dimensions.",
            .note = "follows the program in MEKA, not the method's paper",
            .scores = ScoreKind::share,
            .build = build_esc};
}

}  // namespace mdcbench
