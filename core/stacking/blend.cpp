#include "core/stacking/blend.hpp"

#include <cmath>
#include <limits>

#include "core/learners/cross_fit.hpp"
#include "core/sfam/tree_augmenters.hpp"

namespace mdcbench {
namespace {

/// A clean linear border needs large weights, which the ridge that suits the blocks would not allow.
constexpr double wide_scale = 4;
constexpr std::size_t weight_steps = 20;
/// The prior on the tree weight counts as this many rows on each side.
constexpr double weight_prior_rows = 2;
/// Bounds what one row can cost; a class that an inner fold lacks has probability 0.
constexpr double probability_floor = 1e-3;
/// The inner fits only rank the candidates, so they may stop early.
constexpr double inner_tolerance = 0.05;

struct Candidate {
    double loss = std::numeric_limits<double>::infinity();
    BlendChoice choice;
    Matrix<double> selective;  // held-out probabilities
};

Features scaled_features(const Features& x, double feature_scale) {
    if (feature_scale == 1) return x;
    // A new row may lie anywhere, and Features must stay finite.
    const auto apply = [feature_scale](std::span<double> values) {
        const double limit = std::numeric_limits<double>::max() / feature_scale;
        for (double& value : values) value = std::clamp(value, -limit, limit) * feature_scale;
    };
    if (x.sparse() != nullptr) {
        SparseRows rows = *x.sparse();
        apply(rows.values);
        return Features(std::move(rows));
    }
    Matrix<double> rows = *x.dense();
    apply(rows.values());
    return Features(std::move(rows));
}

Matrix<double> selective_probabilities(const SelectiveModel& model, const Features& x,
                                       std::span<const Matrix<double>> blocks) {
    Matrix<double> values = model.scores(x, blocks);
    // Through the log of the logistic function, which cannot underflow for all classes at once.
    for (double& s : values.values()) s = std::min(s, 0.0) - std::log1p(std::exp(-std::abs(s)));
    const ClassColumns& columns = model.columns();
    for (std::size_t i = 0; i < values.rows(); ++i) {
        for (std::size_t j = 0; j < columns.dimensions(); ++j) {
            to_probabilities(values.row(i).subspan(columns.first(j), columns.count(j)), TreeOutput::log_odds);
        }
    }
    return values;
}

/// Empty if there is no tree block.
Matrix<double> tree_probabilities(const AugmentedBlocks& augmented) {
    Matrix<double> mean;
    for (const std::size_t at : augmented.of_trees) {
        const Matrix<double>& block = augmented.blocks[at];
        if (mean.empty()) mean = Matrix<double>(block.rows(), block.cols());
        for (std::size_t e = 0; e < block.values().size(); ++e) {
            mean.values()[e] +=
                probability_of_log_odds(block.values()[e]) / static_cast<double>(augmented.of_trees.size());
        }
    }
    return mean;
}

Matrix<double> blended(Matrix<double> selective, const Matrix<double>& trees, double weight) {
    for (std::size_t e = 0; e < trees.values().size(); ++e) {
        selective.values()[e] = std::lerp(selective.values()[e], trees.values()[e], weight);
    }
    return selective;
}

std::vector<Matrix<double>> parts_of(std::span<const Matrix<double>> blocks,
                                     std::span<const std::size_t> rows,
                                     std::span<const std::size_t> columns) {
    std::vector<Matrix<double>> parts;
    for (const Matrix<double>& block : blocks) {
        Matrix<double>& part = parts.emplace_back(rows.size(), columns.size());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            for (std::size_t c = 0; c < columns.size(); ++c) part(i, c) = block(rows[i], columns[c]);
        }
    }
    return parts;
}

Matrix<double> held_out_selective(const Features& x, std::span<const Matrix<double>> blocks, const Targets& y,
                                  const BlendChoice& choice, Context& context) {
    // The loss is a sum, so on fewer rows a smaller lambda strikes the same balance.
    const SfamOptions options{.lambda = choice.lambda * (cross_fit_parts - 1) / cross_fit_parts,
                              .tolerance = inner_tolerance};
    return cross_fit(x, y, context.seed(), [&](const InnerFold& fold, std::span<const std::size_t> columns) {
        const SelectiveModel model =
            SelectiveModel::fit(scaled_features(fold.train_x, choice.feature_scale),
                                parts_of(blocks, fold.rows.train, columns), fold.train_y, options, context);
        return selective_probabilities(model, scaled_features(fold.test_x, choice.feature_scale),
                                       parts_of(blocks, fold.rows.test, columns));
    });
}

/// n x q: the probability of each row's own classes.
Matrix<double> of_own_classes(const Matrix<double>& probabilities, const Targets& y) {
    const ClassColumns columns(y);
    Matrix<double> own(probabilities.rows(), y.dimensions());
    for (std::size_t i = 0; i < own.rows(); ++i) {
        for (std::size_t j = 0; j < own.cols(); ++j) own(i, j) = probabilities(i, columns.column(j, y(i, j)));
    }
    return own;
}

/// Sets the candidate's tree weight and loss.
void weigh(Candidate& candidate, const Matrix<double>& trees, const Targets& y, std::optional<double> given) {
    const Matrix<double> own_by_selective = of_own_classes(candidate.selective, y);
    const Matrix<double> own_by_trees = of_own_classes(trees, y);
    const auto consider = [&](double weight, double penalty) {
        const Matrix<double> own = blended(own_by_selective, own_by_trees, weight);
        double sum = 0;
        for (const double p : own.values()) sum -= std::log(p + probability_floor);
        const double loss = sum / static_cast<double>(y.dimensions()) + penalty;
        if (loss >= candidate.loss) return;
        candidate.loss = loss;
        candidate.choice.tree_weight = weight;
    };
    if (trees.empty()) return consider(0, 0);
    if (given) return consider(*given, 0);
    for (std::size_t step = 1; step < weight_steps; ++step) {
        const double weight = static_cast<double>(step) / weight_steps;
        consider(weight, -weight_prior_rows * std::log(weight * (1 - weight)));
    }
}

}  // namespace

void bind_blend(ParameterBinder& bind, BlendOptions& options) {
    bind.number("lambda", options.lambda, Range::positive(),
                "weight of the penalties; auto chooses 4, 2, 1 or 0.5 on the training rows");
    bind.number("tree_weight", options.tree_weight, Range::between(0, 1),
                "the trees' part in the probabilities; auto chooses it on the training rows");
}

Blend::Blend(SelectiveModel selective, const BlendChoice& choice)
    : selective_(std::move(selective)), choice_(choice) {}

Blend Blend::fit(const Features& x, const AugmentedBlocks& augmented, const Targets& y,
                 const BlendOptions& options, Context& context, Matrix<double>& held_out) {
    const Matrix<double> trees = tree_probabilities(augmented);
    Candidate best;
    const auto improves = [&](double lambda, double feature_scale) {
        Candidate next{.choice = {lambda, feature_scale}};
        next.selective = held_out_selective(x, augmented.blocks, y, next.choice, context);
        weigh(next, trees, y, options.tree_weight);
        if (next.loss >= best.loss) return false;
        best = std::move(next);
        return true;
    };
    for (const double lambda :
         options.lambda ? std::vector{*options.lambda} : std::vector{4.0, 2.0, 1.0, 0.5}) {
        if (!improves(lambda, 1)) break;
    }
    if (!options.lambda) improves(best.choice.lambda, wide_scale);

    const BlendChoice choice = best.choice;
    held_out = blended(std::move(best.selective), trees, choice.tree_weight);
    return {SelectiveModel::fit(scaled_features(x, choice.feature_scale), augmented.blocks, y,
                                {.lambda = choice.lambda}, context),
            choice};
}

Blend Blend::load(ArchiveReader& archive, const Shape& shape, std::size_t blocks) {
    SelectiveModel selective = SelectiveModel::load(archive, shape, blocks);
    const BlendChoice choice{archive.read_number(), archive.read_number(), archive.read_number()};
    ArchiveReader::require(choice.lambda > 0 &&
                               (choice.feature_scale == 1 || choice.feature_scale == wide_scale) &&
                               choice.tree_weight >= 0 && choice.tree_weight <= 1,
                           "the choices of SFAM+");
    return {std::move(selective), choice};
}

void Blend::save(ArchiveWriter& archive) const {
    selective_.save(archive);
    for (const double number : {choice_.lambda, choice_.feature_scale, choice_.tree_weight})
        archive.write_number(number);
}

Explanation Blend::explain(std::span<const std::string> block_names) const {
    Explanation explanation = selective_.explain(block_names);
    for (double& weight : explanation.feature_weights.values()) weight *= choice_.feature_scale;
    return explanation;
}

Matrix<double> Blend::probabilities(const Features& x, const AugmentedBlocks& augmented) const {
    Matrix<double> selective =
        selective_probabilities(selective_, scaled_features(x, choice_.feature_scale), augmented.blocks);
    return blended(std::move(selective), tree_probabilities(augmented), choice_.tree_weight);
}

}  // namespace mdcbench
