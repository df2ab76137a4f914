#include "core/stacking/selective_member.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/learners/cross_fit.hpp"
#include "core/numeric/softmax.hpp"
#include "core/numeric/sparse.hpp"

namespace mdcbench {
namespace {

/// A clean linear border needs large weights, which the ridge that suits the blocks would not allow.
constexpr double wide_scale = 4;

/// The inner fits only rank the candidates, so they may stop early.
constexpr double inner_tolerance = 0.05;

struct Candidate {
    double lambda = 1;
    double feature_scale = 1;
    std::optional<Pool> pool;
    Matrix<double> pooled;  ///< out of fold
    double loss = std::numeric_limits<double>::infinity();
};

Features scaled_features(const Features& x, double feature_scale) {
    if (feature_scale == 1) return x;
    // A new row may lie anywhere, and Features must stay finite.
    const double limit = std::numeric_limits<double>::max() / feature_scale;
    return with_values(x, [=](std::size_t /*column*/, double value) {
        return std::clamp(value, -limit, limit) * feature_scale;
    });
}

Matrix<double> selective_probabilities(const SelectiveModel& model, const Features& x,
                                       std::span<const Matrix<double>> blocks) {
    Matrix<double> values = model.scores(x, blocks);
    const ClassColumns& columns = model.columns();
    for (std::size_t i = 0; i < values.rows(); ++i) {
        for (std::size_t j = 0; j < columns.dimensions(); ++j)
            shared_sigmoids(values.row(i).subspan(columns.first(j), columns.count(j)));
    }
    return values;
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

/// Summed over the rows and dimensions. One cell's cost is bounded, since a class that an inner fold lacks
/// has probability 0.
double pooled_log_loss(const Matrix<double>& probabilities, const ClassColumns& columns, const Targets& y) {
    double sum = 0;
    for (std::size_t i = 0; i < y.rows(); ++i) {
        for (std::size_t j = 0; j < y.dimensions(); ++j)
            sum -= std::log(probabilities(i, columns.column(j, y(i, j))) + 1e-3);
    }
    return sum;
}

Matrix<double> out_of_fold_selective(const Features& x, std::span<const Matrix<double>> blocks,
                                     const Targets& y, const Candidate& choice, Context& context) {
    // The loss is a sum, so on fewer rows a smaller lambda strikes the same balance.
    const SfamOptions options{.lambda = choice.lambda * (out_of_fold_parts - 1) / out_of_fold_parts,
                              .tolerance = inner_tolerance};
    return cross_fit(x, y, context.seed(), [&](const InnerFold& fold, std::span<const std::size_t> columns) {
        const SelectiveModel model =
            SelectiveModel::fit(scaled_features(fold.train_x, choice.feature_scale),
                                parts_of(blocks, fold.rows.train, columns), fold.train_y, options, context);
        return selective_probabilities(model, scaled_features(fold.test_x, choice.feature_scale),
                                       parts_of(blocks, fold.rows.test, columns));
    });
}

}  // namespace

SelectiveMember::Pooled SelectiveMember::fit(const Features& x, std::span<const Matrix<double>> blocks,
                                             const Matrix<double>& trees, const Targets& y,
                                             const SfamPlusOptions& options, Context& context) {
    Candidate best;
    const auto improves = [&](double lambda, double feature_scale) {
        Candidate next{lambda, feature_scale};
        std::vector members{out_of_fold_selective(x, blocks, y, next, context)};
        if (!trees.empty()) members.push_back(trees);
        const double given = options.tree_weight.value_or(0);
        next.pool = trees.empty()         ? Pool::with_weights(std::array{1.0}, y)
                    : options.tree_weight ? Pool::with_weights(std::array{1 - given, given}, y)
                                          : Pool::fit(members, y);
        next.pooled = (*next.pool)(members);
        next.loss = pooled_log_loss(next.pooled, next.pool->columns(), y);
        if (next.loss >= best.loss) return false;
        best = std::move(next);
        return true;
    };
    for (const double lambda :
         options.lambda ? std::vector{*options.lambda} : std::vector{4.0, 2.0, 1.0, 0.5}) {
        if (!improves(lambda, 1)) break;
    }
    if (!options.lambda) improves(best.lambda, wide_scale);
    return {{SelectiveModel::fit(scaled_features(x, best.feature_scale), blocks, y, {.lambda = best.lambda},
                                 context),
             best.lambda, best.feature_scale},
            std::move(*best.pool),
            std::move(best.pooled)};
}

SelectiveMember SelectiveMember::load(ArchiveReader& archive, const Shape& shape, std::size_t blocks) {
    SelectiveMember member{SelectiveModel::load(archive, shape, blocks), archive.read_number(),
                           archive.read_number()};
    ArchiveReader::require(
        member.lambda > 0 && (member.feature_scale == 1 || member.feature_scale == wide_scale),
        "the choices of SFAM+");
    return member;
}

void SelectiveMember::save(ArchiveWriter& archive) const {
    model.save(archive);
    archive.write_number(lambda);
    archive.write_number(feature_scale);
}

Explanation SelectiveMember::explain(std::span<const std::string> block_names) const {
    Explanation explanation = model.explain(block_names);
    for (double& weight : explanation.feature_weights.values()) weight *= feature_scale;
    return explanation;
}

Matrix<double> SelectiveMember::probabilities(const Features& x,
                                              std::span<const Matrix<double>> blocks) const {
    return selective_probabilities(model, scaled_features(x, feature_scale), blocks);
}

}  // namespace mdcbench
