#include <cmath>
#include <memory>

#include "core/learners/cross_fit.hpp"
#include "core/learners/trees/class_tree.hpp"
#include "core/learners/trees/ensemble.hpp"
#include "core/learners/trees/gradient_tree.hpp"
#include "core/numeric/aligned.hpp"
#include "core/numeric/random.hpp"
#include "core/numeric/softmax.hpp"
#include "core/numeric/sparse.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/parallel.hpp"
#include "core/support/parameters/binder.hpp"
#include "core/support/shared_work.hpp"
#include "core/table/folds.hpp"
#include "core/table/splitter.hpp"
#include "core/table/weights.hpp"

namespace mdcbench {
namespace {

/// What one boosted model of one dimension learns from. All of it must outlive the booster.
struct BoostingProblem {
    const GradientTrees& grower;
    const ClassLabels& labels;
    std::span<const std::size_t> rows;  ///< the training rows, sorted
    std::span<const double> weights;    ///< of all rows, or empty
    double rate;

    [[nodiscard]] double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }
};

/// The log of each class's share of the training rows, with `extra` rows added to each class.
std::vector<double> log_class_shares(const BoostingProblem& problem, double extra) {
    std::vector<double> counts(problem.labels.classes, extra);
    double total = 0;
    for (const std::size_t i : problem.rows) {
        counts[problem.labels.of_row[i]] += problem.weight(i);
        total += problem.weight(i);
    }
    for (double& count : counts) count = std::log(count / total);
    return counts;
}

std::vector<LeafValue> leaf_of(std::span<const double> values, double weight) {
    std::vector<LeafValue> leaf;
    leaf.reserve(values.size());
    for (std::uint32_t k = 0; k < values.size(); ++k)
        leaf.push_back({k, static_cast<float>(weight * values[k])});
    return leaf;
}

GrownTree single_leaf(std::span<const LeafValue> leaf) {
    GrownTree tree{.gains = {0}};
    tree.nodes.push_back({.link = tree.leaves.add(leaf)});
    return tree;
}

/// A round grows a tree for each class, or one for two classes (Friedman, 2001). It must train on all rows,
/// and nothing in it is random.
class TreePerClassBooster {
public:
    explicit TreePerClassBooster(const BoostingProblem& problem)
        : problem_(problem), scores_(problem.labels.classes, problem.rows.size()), probabilities_(scores_) {
        const std::vector<LeafValue> prior = leaf_of(log_class_shares(problem, 0), 1);
        for (const LeafValue& entry : prior) std::ranges::fill(scores_.row(entry.column), entry.value);
        trees.push_back(single_leaf(prior));
        find_probabilities();
    }

    void add_round() {
        const std::size_t first = scores_.rows() == 2 ? 1 : 0;
        const std::size_t grown = trees.size();
        trees.resize(grown + scores_.rows() - first);
        parallel_for(scores_.rows() - first,
                     [&](std::size_t t) { trees[grown + t] = grow(static_cast<ClassId>(first + t)); });
        find_probabilities();
    }

    std::vector<GrownTree> trees;  ///< the first is one leaf with the log of each class's share

private:
    void find_probabilities() {
        parallel_chunks(scores_.cols(), 16384, [&](std::size_t first, std::size_t last) {
            std::vector<double> own(scores_.rows());
            for (std::size_t i = first; i < last; ++i) {
                for (std::size_t k = 0; k < own.size(); ++k) own[k] = scores_(k, i);
                softmax<double>(own);
                for (std::size_t k = 0; k < own.size(); ++k) probabilities_(k, i) = own[k];
            }
        });
    }

    GrownTree grow(ClassId k) {
        // K classes that all step at once overshoot by K / (K - 1) (Friedman, 2001, Algorithm 6).
        const auto classes = static_cast<double>(scores_.rows());
        const double damping = scores_.rows() == 2 ? 1 : classes / (classes - 1);
        const std::span<const double> probabilities = probabilities_.row(k);
        const std::span<const ClassId> labels = problem_.labels.of_row;
        const std::span<const double> weights = problem_.weights;
        const auto derivatives = [=](std::span<const RowId> rows, std::span<ScalarSums> sums) {
            constexpr std::array<double, 2> truth{0, 1};  // a branch here would often be mispredicted
            for (std::size_t i = 0; i < rows.size(); ++i) {
                const double p = probabilities[rows[i]];
                sums[i].lanes[0] = p - truth[static_cast<std::size_t>(labels[rows[i]] == k)];
                sums[i].lanes[1] = damping * p * (1 - p);
                sums[i].lanes[2] = 1;
            }
            for (std::size_t i = 0; !weights.empty() && i < rows.size(); ++i) sums[i] *= weights[rows[i]];
        };
        const auto step = [&](const NodeRows& leaf, const ScalarSums& sums) {
            const auto value = static_cast<float>(-problem_.rate * sums.lanes[0] /
                                                  (sums.curvature() + GradientTrees::ridge));
            for (const RowId row : leaf.training) scores_(k, row) += value;
            return std::vector<LeafValue>{{k, value}};
        };
        std::vector<RowId> all = all_row_ids(labels.size());
        return problem_.grower.grow<ScalarSums>(derivatives, {all}, all_rows(problem_.grower.features()),
                                                step);
    }

    BoostingProblem problem_;
    // Both are classes x rows, since a tree reads one class alone.
    Matrix<double> scores_;
    Matrix<double> probabilities_;
};

/// A number for each of four classes, as one vector.
using Quad = float __attribute__((vector_size(4 * sizeof(float))));

float sum_of(Quad quad) {
    return (quad[0] + quad[2]) + (quad[1] + quad[3]);
}

/// A round grows one tree whose leaves hold a Newton step for every class, which makes many rounds
/// affordable. Its splits go by the gradients scaled to equal curvature or, above six classes, by six random
/// sums of them (Iosipoi and Vakhrushev, 2022). It sees 80% of the training rows, and some of the features.
/// The stored leaves are multiplied by `weight`, so that the trees of several models add up to their mean.
class MultiOutputBooster {
public:
    MultiOutputBooster(const BoostingProblem& problem, double weight, std::uint64_t seed)
        : problem_(problem),
          weight_(weight),
          random_(seed),
          probabilities_(problem.labels.of_row.size(), (problem.labels.classes + 3) / 4, Quad{1, 1, 1, 1}),
          sums_(probabilities_.rows()),
          rows_(all_row_ids(probabilities_.rows())),
          curvatures_(problem.labels.classes, 1) {
        // With half a row more, a class that the training rows lack keeps a finite score.
        trees.push_back(single_leaf(take_step(log_class_shares(problem, 0.5), {rows_})));
    }

    void add_round() {
        const NodeRows rows = draw_rows();
        find_derivatives(rows.training);
        std::ranges::fill(curvatures_, 0);
        const auto derivatives = [&](std::span<const RowId> some, std::span<VectorSums> sums) {
            std::ranges::transform(some, sums.begin(), [&](RowId row) { return sums_[row]; });
        };
        trees.push_back(problem_.grower.grow<VectorSums>(
            derivatives, rows, draw_features(), [&](const NodeRows& leaf, const VectorSums&) {
                return take_step(newton_step(leaf.training), leaf);
            }));
    }

    /// What the trees so far give to class k in a row, which need not be a training row.
    [[nodiscard]] float probability(std::size_t row, std::size_t k) const {
        return probabilities_(row, k / 4)[k % 4];
    }
    [[nodiscard]] std::span<const Quad> probabilities(std::size_t row) const {
        return probabilities_.row(row);
    }

    std::vector<GrownTree> trees;  ///< the first is one leaf with the log of each class's share

private:
    NodeRows draw_rows() {
        constexpr double row_share = 0.8;
        std::size_t training = 0;
        std::size_t others = rows_.size();
        auto next = problem_.rows.begin();
        for (RowId row = 0; row < rows_.size(); ++row) {
            const bool trains = next != problem_.rows.end() && *next == row;
            next += trains ? 1 : 0;
            rows_[trains && random_.uniform() < row_share ? training++ : --others] = row;
        }
        const NodeRows rows{std::span(rows_).first(training), std::span(rows_).subspan(training)};
        std::ranges::reverse(rows.others);
        return rows;
    }

    /// From four fifths of a few features down to a quarter of many.
    std::vector<std::size_t> draw_features() {
        const auto all = static_cast<double>(problem_.grower.features());
        const double wanted = std::ceil(std::clamp(12.0, 0.25 * all, 0.8 * all));
        std::vector<std::size_t> chosen = random_.permutation(problem_.grower.features());
        chosen.resize(static_cast<std::size_t>(wanted));
        std::ranges::sort(chosen);
        return chosen;
    }

    /// A row for each of a split's scores, with each class's factor in it, and a last row for the curvature.
    Matrix<Quad> draw_directions() {
        const std::size_t classes = problem_.labels.classes;
        const auto count = static_cast<double>(classes);
        const double mean = std::reduce(curvatures_.begin(), curvatures_.end()) / count + 1e-9;
        Matrix<Quad> directions(VectorSums::scores + 1, probabilities_.cols());
        for (std::size_t k = 0; k < classes; ++k) {
            const double weight = mean / (curvatures_[k] + 0.1 * mean);
            for (std::size_t s = 0; s < VectorSums::scores; ++s) {
                const double entry =
                    classes <= VectorSums::scores ? static_cast<double>(s == k) : random_.normal();
                directions(s, k / 4)[k % 4] = static_cast<float>(entry * std::sqrt(weight));
            }
            directions(VectorSums::scores, k / 4)[k % 4] = static_cast<float>(weight / count);
        }
        return directions;
    }

    void find_derivatives(std::span<const RowId> rows) {
        constexpr std::size_t scores = VectorSums::scores;
        const Matrix<Quad> directions = draw_directions();
        for (const RowId row : rows) {
            std::array<Quad, scores + 1> sums{};
            for (std::size_t c = 0; c < directions.cols(); ++c) {
                const Quad p = probabilities_(row, c);
                for (std::size_t s = 0; s < scores; ++s) sums[s] += p * directions(s, c);
                sums[scores] += p * (1 - p) * directions(scores, c);
            }
            const ClassId label = problem_.labels.of_row[row];
            VectorSums one;
            for (std::size_t s = 0; s < scores; ++s)
                one.lanes[s] = sum_of(sums[s]) - directions(s, label / 4)[label % 4];
            one.lanes[scores] = sum_of(sums[scores]);
            one.lanes.back() = 1;
            one *= static_cast<float>(problem_.weight(row));
            sums_[row] = one;
        }
    }

    std::vector<double> newton_step(std::span<const RowId> rows) {
        constexpr std::size_t rows_in_single_precision = 256;
        const std::size_t classes = problem_.labels.classes;
        std::vector<double> step(classes);
        std::vector<double> curvature(classes);
        for (std::size_t first = 0; first < rows.size(); first += rows_in_single_precision) {
            std::vector<Quad> expected(probabilities_.cols());
            std::vector<Quad> variances(probabilities_.cols());
            for (const RowId row :
                 rows.subspan(first, std::min(rows_in_single_precision, rows.size() - first))) {
                const std::span<const Quad> p = probabilities_.row(row);
                const auto weight = static_cast<float>(problem_.weight(row));
                step[problem_.labels.of_row[row]] += weight;
                for (std::size_t c = 0; c < p.size(); ++c) {
                    const Quad weighted = weight * p[c];
                    expected[c] += weighted;
                    variances[c] += weighted * (1 - p[c]);
                }
            }
            for (std::size_t k = 0; k < classes; ++k) {
                step[k] -= expected[k / 4][k % 4];
                curvature[k] += variances[k / 4][k % 4];
            }
        }
        add_scaled(curvatures_, 1, curvature);
        // K classes that all step at once overshoot by K / (K - 1).
        const double rate = problem_.rate * (1 - 1 / static_cast<double>(classes));
        for (std::size_t k = 0; k < classes; ++k) step[k] *= rate / (curvature[k] + GradientTrees::ridge);
        return step;
    }

    /// Adds `step` to the rows' log-odds, and returns the leaf that stores it.
    std::vector<LeafValue> take_step(const std::vector<double>& step, const NodeRows& rows) {
        constexpr float least = 1e-15F;  // keeps slow subnormal numbers out
        constexpr double least_exponent = -40;
        const double highest = std::ranges::max(step);
        std::vector<Quad> factors(probabilities_.cols());  // 0 beyond the last class
        for (std::size_t k = 0; k < step.size(); ++k)
            factors[k / 4][k % 4] = std::exp(static_cast<float>(std::max(step[k] - highest, least_exponent)));
        for (const std::span<const RowId> some : {rows.training, rows.others}) {
            for (const RowId row : some) {
                const std::span<Quad> p = probabilities_.row(row);
                Quad total{};
                for (std::size_t c = 0; c < p.size(); ++c) total += p[c] * factors[c];
                const float scale = 1 / sum_of(total);
                for (std::size_t c = 0; c < p.size(); ++c) {
                    const Quad share = p[c] * factors[c] * scale;
                    p[c] = share > least ? share : least;
                }
            }
        }
        return leaf_of(step, weight_);
    }

    BoostingProblem problem_;
    double weight_;
    Random random_;
    Matrix<Quad> probabilities_;  // of all rows
    AlignedVector<VectorSums> sums_;
    std::vector<RowId> rows_;
    std::vector<double> curvatures_;  // of each class, in the last round
};

/// The sums of a histogram have single precision, in which far larger weights would drown a leaf's rows.
std::vector<double> boosting_weights(const Targets& y) {
    return weights_up_to(y, std::max(1e5, 16 * static_cast<double>(y.rows())));
}

std::vector<GrownTree> boost_all_rounds(const BoostingProblem& problem, std::size_t rounds) {
    TreePerClassBooster model(problem);
    for (std::size_t round = 0; round < rounds && problem.labels.classes > 1; ++round) {
        stop_point();
        model.add_round();
    }
    return std::move(model.trees);
}

/// The trees of a model for each split. It writes the rows' probabilities by the model that did not see them
/// to `out_of_fold`, from column `first` on.
std::vector<GrownTree> boost_until_stop(BoostingProblem problem, std::span<const Split> splits,
                                        std::span<const double> evidence, const BoostOptions& options,
                                        std::uint64_t seed, Matrix<double>& out_of_fold, std::size_t first) {
    const ClassLabels& labels = problem.labels;
    std::vector<MultiOutputBooster> models;
    for (const Split& split : splits) {
        problem.rows = split.train;
        models.emplace_back(problem, 1 / static_cast<double>(splits.size()),
                            derive_seed(seed, models.size()));
    }
    const auto step = [&](std::size_t m, std::size_t round) {
        if (round > 0) models[m].add_round();
        double loss = 0;
        for (const std::size_t i : splits[m].test)
            loss += evidence[i] * bounded_log_loss(models[m].probability(i, labels.of_row[i]));
        return loss;
    };
    Matrix<Quad> best(labels.of_row.size(), models.front().probabilities(0).size());
    const auto keep = [&] {
        for (std::size_t m = 0; m < models.size(); ++m) {
            for (const std::size_t i : splits[m].test)
                std::ranges::copy(models[m].probabilities(i), best.row(i).begin());
        }
    };
    const std::size_t kept = step_together(models.size(), labels.classes > 1 ? options.rounds + 1 : 1,
                                           options.stopping.patience, step, keep);
    for (std::size_t i = 0; i < best.rows(); ++i) {
        const std::span<double> own = out_of_fold.row(i).subspan(first, labels.classes);
        for (std::size_t k = 0; k < own.size(); ++k) own[k] = best(i, k / 4)[k % 4];
    }
    std::vector<GrownTree> trees;
    for (MultiOutputBooster& model : models)
        std::ranges::move(std::span(model.trees).first(kept), std::back_inserter(trees));
    return trees;
}

/// Only early stopping gives out-of-fold probabilities.
FittedTrees boost(const Features& x, const Targets& y, const BoostOptions& options, std::uint64_t seed) {
    constexpr std::size_t rows_per_bin = 12;
    const bool stops_early = options.stopping.patience > 0;
    const std::vector<double> weights = boosting_weights(y);
    const auto rows = static_cast<std::size_t>(total_weight(y));
    const std::size_t min_leaf = std::clamp<std::size_t>(rows / 10, 1, options.min_leaf);
    // Bins much smaller than a leaf would only cost time, and a tree for all classes pays more for each bin.
    const BinOptions bins =
        stops_early
            ? BinOptions{.bins = std::clamp<std::size_t>(rows / 40, 32, GradientTrees::most_bins)}
            : BinOptions{.bins = GradientTrees::most_bins, .least_rows = std::min(rows_per_bin, min_leaf)};
    BinBorders borders(x, bins, weights);
    const BinnedFeatures binned(x, borders);
    const GradientTrees grower(binned, {.leaves = options.leaves, .min_leaf = min_leaf}, weights);
    const std::vector<Split> splits = stops_early ? validation_splits(y, seed, options.stopping.parts)
                                                  : std::vector{Split{all_rows(y.rows()), {}}};

    ClassColumns columns(y);
    const auto out_of_fold = std::make_shared<Matrix<double>>(stops_early ? x.rows() : 0, columns.size());
    std::vector<TargetTrees> targets(y.dimensions());
    parallel_for(y.dimensions(), [&](std::size_t j) {
        const ClassLabels labels = labels_of(y, columns, j);
        const BoostingProblem problem{grower, labels, splits.front().train, weights, options.rate};
        targets[j] =
            TargetTrees(stops_early ? boost_until_stop(problem, splits, evidence_of_rows(y, j), options,
                                                       derive_seed(seed, j), *out_of_fold, columns.first(j))
                                    : boost_all_rounds(problem, options.rounds),
                        x.cols(), columns.count(j));
    });
    *out_of_fold = columns.normalised(std::move(*out_of_fold));  // in double precision
    TargetTrees::drop_unused_borders(targets, borders);
    return {std::make_shared<TreeEnsemble>(TreeOutput::log_odds, std::move(columns), std::move(borders),
                                           std::move(targets)),
            out_of_fold};
}

void bind_boosting(ParameterBinder& bind, BoostOptions& options) {
    bind.reduce_text();
    bind.integer("rounds", options.rounds, Range::between(1, most_trees), "rounds of boosting");
    bind.tune_over({"100", "300"});
    bind.number("rate", options.rate, Range::share(), "learning rate of boosting");
    bind.integer("leaves", options.leaves, Range::between(2, 1024), "most leaves of a boosted tree");
    bind.tune_over({"15", "4"});
    bind.integer("min_leaf", options.min_leaf, Range::at_least(1),
                 "fewest rows in a leaf, or a tenth of all rows if that is less");
}

SharedLearner build_boost_learner(ParameterBinder& bind) {
    BoostOptions options;
    bind_boosting(bind, options);
    bind.integer("patience", options.stopping.patience, Range::at_least(0),
                 "stop this many rounds after the best validation loss; 0 runs all rounds on all rows");
    bind_parts(bind, options.stopping);
    return make_tree_learner(
        "gradient-boosted trees", TreeOutput::log_odds,
        options.stopping.patience > 0 ? OutOfFoldCost::free : OutOfFoldCost::cross_fitting,
        [options](const Features& x, const Targets& y, bool out_of_fold, Context& context) {
            return fit_boosting(x, y, options, out_of_fold, context);
        });
}

}  // namespace

FittedTrees fit_boosting(const Features& x, const Targets& y, const BoostOptions& options, bool out_of_fold,
                         Context& context) {
    const std::uint64_t seed = context.seed();
    if (options.stopping.patience > 0) return boost(x, y, options, seed);
    const auto all = SharedWork::share<FittedTrees>(context, work_key("boosting", options, bind_boosting),
                                                    {x.identity(), y.identity()},
                                                    [&](Context&) { return boost(x, y, options, seed); });
    if (!out_of_fold) return {all->fit};
    return {all->fit, SharedWork::share<Matrix<double>>(context, "out of fold", {all}, [&](Context&) {
                return cross_fit(x, y, seed, [&](const InnerFold& fold, auto /*columns*/) {
                    return boost(fold.train_x, fold.train_y, options, seed).fit->probabilities(fold.test_x);
                });
            })};
}

LearnerEntry boost_learner_entry() {
    return {.name = "boost", .help = "Gradient-boosted trees.", .declare = build_boost_learner, .version = 2};
}

}  // namespace mdcbench
