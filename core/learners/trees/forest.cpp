#include <cmath>

#include "core/learners/cross_fit.hpp"
#include "core/learners/trees/ensemble.hpp"
#include "core/learners/trees/node_table.hpp"
#include "core/learners/trees/rare_counts.hpp"
#include "core/numeric/sparse.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"
#include "core/support/parameters/binder.hpp"
#include "core/support/shared_work.hpp"
#include "core/table/weights.hpp"

namespace mdcbench {
namespace {

constexpr double bag_share = 0.632;
/// Fine bins keep a small set's splits exact or nearly so. On a large one they would mostly cost time.
constexpr std::size_t finely_binned_rows = 10000;
constexpr std::size_t coarse_bins = 256;
/// A tree counts copies in 32 bits.
constexpr double most_copies = 1e9;
/// Of more copies than this, the number that is drawn is nearly normal.
constexpr double few_copies = 30;

/// For each row, whether a tree saw it.
using Bag = std::vector<bool>;

struct Forest {
    std::shared_ptr<const TreeEnsemble> trees;
    std::vector<std::vector<Bag>> bags;  // by forest and tree
};

/// Draws one tree's sorted rows by selection sampling (Knuth's Algorithm S) within each class.
std::vector<RowId> draw_rows(const ClassLabels& labels, Random& random) {
    std::vector<std::size_t> remaining(labels.classes);
    for (const ClassId label : labels.of_row) ++remaining[label];
    std::vector<std::size_t> wanted(labels.classes);
    for (std::size_t k = 0; k < labels.classes; ++k) {
        // Plain rounding would put the only row of a class into every tree.
        const double rounding = remaining[k] == 1 ? random.uniform() : 0.5;
        wanted[k] = static_cast<std::size_t>(bag_share * static_cast<double>(remaining[k]) + rounding);
    }
    std::vector<RowId> rows(labels.of_row.size());
    std::size_t count = 0;
    for (RowId row = 0; row < rows.size(); ++row) {
        const ClassId label = labels.of_row[row];
        const std::size_t taken = random.below(remaining[label]--) < wanted[label] ? 1 : 0;
        rows[count] = row;
        count += taken;
        wanted[label] -= taken;
    }
    rows.resize(count);
    return rows;
}

/// The sorted rows of 63.2% of the units, but never of all or none.
std::vector<RowId> draw_units(const RowLists& units, Random& random) {
    const auto wanted = static_cast<std::size_t>(std::lround(bag_share * static_cast<double>(units.size())));
    std::vector<RowId> rows;
    const std::vector<std::size_t> order = random.permutation(units.size());
    for (const std::size_t unit : std::span(order).first(wanted)) {
        for (const std::size_t row : units[unit]) rows.push_back(static_cast<RowId>(row));
    }
    std::ranges::sort(rows);
    return rows;
}

/// How many of `weight` copies are drawn, each with this chance. A fraction of a copy has less of a chance.
std::uint32_t draw_copies(double weight, double chance, Random& random) {
    if (weight > few_copies) {
        const double drawn = weight * chance + std::sqrt(weight * chance * (1 - chance)) * random.normal();
        return static_cast<std::uint32_t>(std::clamp(drawn, 0.0, weight) + random.uniform());
    }
    std::uint32_t drawn = 0;
    for (int copy = 0; copy < weight; ++copy)
        drawn += random.uniform() < chance * std::min(weight - copy, 1.0) ? 1U : 0U;
    return drawn;
}

/// The rows that one tree learns from.
struct TreeSample {
    std::vector<RowId> rows;            // sorted
    std::vector<std::uint32_t> copies;  // see RowCopies
};

/// Draws from the copies that the `weights` stand for. If `rows_stay_whole`, a tree sees all copies of a row
/// or none, so that its out-of-bag votes still serve.
TreeSample draw_sample(const ClassLabels& labels, const RowLists& units, std::span<const double> weights,
                       bool rows_stay_whole, Random& random) {
    TreeSample sample{all_row_ids(weights.size()), std::vector<std::uint32_t>(weights.size())};
    if (weights.empty() || rows_stay_whole)
        sample.rows = units.empty() ? draw_rows(labels, random) : draw_units(units, random);
    if (weights.empty()) return sample;
    for (const RowId row : sample.rows)
        sample.copies[row] = draw_copies(weights[row], rows_stay_whole ? 1 : bag_share, random);
    std::erase_if(sample.rows, [&](RowId row) { return sample.copies[row] == 0; });
    return sample;
}

/// Poisson's bootstrap, in which the copies of a row have its weight as their mean. The rows are drawn
/// independently, so a weight is exactly as good as that many copies.
TreeSample draw_bootstrap(std::size_t rows, std::span<const double> weights, Random& random) {
    TreeSample sample{{}, std::vector<std::uint32_t>(rows)};
    for (RowId row = 0; row < rows; ++row) {
        const double mean = weights.empty() ? 1 : weights[row];
        std::uint32_t& copies = sample.copies[row];
        if (mean > few_copies) {
            copies =
                static_cast<std::uint32_t>(std::max(0.0, mean + std::sqrt(mean) * random.normal() + 0.5));
        } else {
            const double least = std::exp(-mean);
            double product = 1;
            while ((product *= random.uniform()) > least) ++copies;
        }
        if (copies > 0) sample.rows.push_back(row);
    }
    return sample;
}

ClassLabels labels_of_all(const Targets& y, const ClassColumns& columns) {
    ClassLabels labels{{}, columns.size(), y.dimensions()};
    for (std::size_t i = 0; i < y.rows(); ++i) {
        for (std::size_t j = 0; j < y.dimensions(); ++j)
            labels.of_row.push_back(static_cast<ClassId>(columns.column(j, y(i, j))));
    }
    return labels;
}

std::size_t features_per_split(std::size_t features, const ForestOptions& options, bool random_cuts) {
    const auto width = static_cast<double>(features);
    const double root = std::sqrt(width);
    if (options.feature_share)
        return static_cast<std::size_t>(std::max(1.0, std::round(*options.feature_share * width)));
    if (options.multi_target) return std::max(features / 10 + 1, static_cast<std::size_t>(std::ceil(root)));
    return static_cast<std::size_t>(root * (random_cuts ? std::clamp(0.3 * root, 1.0, 3.0) : 1));
}

/// With `random_cuts`, the trees are extremely randomised, and a bag keeps groups and periods whole.
Forest grow_forest(const Features& x, const Targets& y, const ForestOptions& options, std::uint64_t seed,
                   bool random_cuts = false) {
    ClassColumns columns(y);
    const std::size_t targets_a_tree = options.multi_target ? y.dimensions() : 1;
    const std::vector<double> weights = weights_up_to(y, most_copies / static_cast<double>(targets_a_tree));
    BinBorders borders(x, {.bins = x.rows() <= finely_binned_rows ? most_bins : coarse_bins}, weights);
    const BinnedFeatures binned(x, borders);
    const std::size_t per_split = features_per_split(x.cols(), options, random_cuts);
    const std::optional<RareFeatures> rare =
        options.multi_target ? std::nullopt
                             : RareFeatures::of(binned, per_split, std::ranges::max(y.class_counts()));
    const bool has_copies = options.multi_target || !weights.empty();
    const Matrix<Bin> by_rows = rare || has_copies ? Matrix<Bin>() : bins_by_rows(binned);
    const ClassTreeOptions tree_options{per_split,
                                        options.min_leaf,
                                        random_cuts,
                                        rare ? &*rare : nullptr,
                                        by_rows.empty() ? nullptr : &by_rows,
                                        options.impurity};
    const RowLists units = random_cuts ? units_to_hold_out(y) : RowLists();

    std::vector<TargetTrees> targets(y.dimensions() / targets_a_tree);
    std::vector<std::vector<Bag>> bags(targets.size(), std::vector<Bag>(options.trees, Bag(x.rows())));
    parallel_for(targets.size(), [&](std::size_t j) {
        const ClassLabels labels =
            options.multi_target ? labels_of_all(y, columns) : labels_of(y, columns, j);
        std::vector<GrownTree> trees(options.trees);
        parallel_for(options.trees, [&](std::size_t t) {
            Random random(derive_seed(derive_seed(seed, j), t));
            auto [rows, copies] = options.multi_target
                                      ? draw_bootstrap(x.rows(), weights, random)
                                      : draw_sample(labels, units, weights, random_cuts, random);
            for (const RowId row : rows) bags[j][t][row] = true;
            trees[t] = grow_class_tree(binned, labels, std::move(rows), tree_options, random, copies);
        });
        targets[j] = TargetTrees(std::move(trees), x.cols(), labels.classes);
    });
    TargetTrees::drop_unused_borders(targets, borders);
    return {std::make_shared<TreeEnsemble>(TreeOutput::shares, std::move(columns), std::move(borders),
                                           std::move(targets)),
            std::move(bags)};
}

Matrix<double> out_of_bag(const Forest& forest, const Features& x) {
    const auto unseen = mapped(forest.bags, [](const std::vector<Bag>& bags) -> TargetTrees::Filter {
        return [&bags](std::size_t tree, RowId row) { return !bags[tree][row]; };
    });
    return forest.trees->probabilities(x, unseen);
}

SharedLearner build_forest_learner(ParameterBinder& bind) {
    ForestOptions options;
    bind_forest(bind, options);
    return make_tree_learner(
        "a random forest", TreeOutput::shares, OutOfFoldCost::free_for_independent_rows,
        [options](const Features& x, const Targets& y, bool out_of_fold, Context& context) {
            return fit_forest(x, y, options, out_of_fold, context);
        });
}

SharedLearner build_extra_trees_learner(ParameterBinder& bind) {
    ForestOptions options{.min_leaf = 2};
    bind_forest(bind, options);
    return make_tree_learner(
        "extremely randomised trees", TreeOutput::shares, OutOfFoldCost::free,
        [options](const Features& x, const Targets& y, bool out_of_fold, Context& context) {
            const Forest forest = grow_forest(x, y, options, context.seed(), true);
            return FittedTrees{forest.trees, out_of_fold
                                                 ? std::make_shared<Matrix<double>>(out_of_bag(forest, x))
                                                 : nullptr};
        });
}

}  // namespace

void bind_forest(ParameterBinder& bind, ForestOptions& options) {
    bind.reduce_text();
    bind.integer("trees", options.trees, Range::between(1, most_trees),
                 options.multi_target ? "trees in the forest" : "trees in each dimension's forest");
    bind.integer("min_leaf", options.min_leaf, Range::at_least(1), "fewest rows in a leaf of the forest");
    bind.tune_over({std::to_string(options.min_leaf), "1", "10"});
    bind.number("feature_share", options.feature_share, Range::share(),
                std::string("share of the d features that a split tries; auto is ") +
                    (options.multi_target ? "a tenth, or sqrt(d) of them if that is more"
                                          : "sqrt(d) of them, and up to 3 times that for extra trees"));
    if (options.multi_target)
        bind.choice("criterion", options.impurity, {"gini", "entropy"},
                    "the impurity, which is summed over the targets");
}

FittedTrees fit_forest(const Features& x, const Targets& y, const ForestOptions& options, bool out_of_fold,
                       Context& context) {
    const auto forest = SharedWork::share<Forest>(
        context, work_key("forest", options, bind_forest), {x.identity(), y.identity()},
        [&](Context& inner) { return grow_forest(x, y, options, inner.seed()); });
    if (!out_of_fold) return {forest->trees};
    const auto probabilities = [&](Context& inner) {
        if (out_of_bag_serves(y)) return out_of_bag(*forest, x);
        return cross_fit(x, y, inner.seed(), [&](const InnerFold& fold, auto /*columns*/) {
            return grow_forest(fold.train_x, fold.train_y, options, inner.seed())
                .trees->probabilities(fold.test_x);
        });
    };
    return {forest->trees,
            SharedWork::share<Matrix<double>>(context, "out of fold", {forest}, probabilities)};
}

LearnerEntry forest_learner_entry() {
    return {"forest", "A random forest.", build_forest_learner};
}

LearnerEntry extra_trees_learner_entry() {
    return {"extra_trees", "Extremely randomised trees: a forest that draws its borders at random.",
            build_extra_trees_learner};
}

}  // namespace mdcbench
