#include "core/sfam/selective_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "core/numeric/convergence.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/logistic/one_vs_rest.hpp"
#include "core/numeric/products.hpp"
#include "core/numeric/vectors.hpp"
#include "core/sfam/alternating.hpp"

namespace mdcbench {
namespace {

void require_blocks(std::span<const Matrix<double>> blocks, std::size_t rows, std::size_t cols) {
    for (const Matrix<double>& block : blocks) {
        if (block.rows() != rows || block.cols() != cols) {
            throw std::invalid_argument(fmt::format(
                "an augmenter gave {} x {} values, not {} x {}: one for each row and training class",
                block.rows(), block.cols(), rows, cols));
        }
    }
}

std::vector<LogisticFit> solve_selective(const Features& x, const Matrix<double>& augmented,
                                         std::span<const LogisticProblem> problems,
                                         const SfamOptions& options, Context& context) {
    if (options.solver == SfamSolver::newton) {
        std::vector<LogisticFit> fits = fit_logistic({x, augmented}, problems, selective_objective(options));
        warn_if_unsolved(fits, "SFAM's newton solver", selective_objective(options), context);
        return fits;
    }
    if (options.solver == SfamSolver::authors) return fit_as_the_authors_do(x, augmented, problems, options);
    std::vector<LogisticFit> fits = fit_alternating(x, augmented, problems, options);
    if (std::ranges::any_of(fits, [](const LogisticFit& fit) { return fit.stop != Stop::converged; })) {
        warn_not_converged(
            context,
            fmt::format(
                "SFAM's alternating solver reached its iteration limit of {} x {} short of the optimum",
                options.outer_iterations, options.inner_iterations),
            "raise outer_iterations, or use the solver newton");
    }
    return fits;
}

}  // namespace

BlockScaling::BlockScaling(std::span<const Matrix<double>> training_blocks) {
    constexpr double least_range = 1e-9;
    for (const Matrix<double>& block : training_blocks) {
        std::vector<double> low(block.cols(), std::numeric_limits<double>::max());
        std::vector<double> high(block.cols(), std::numeric_limits<double>::lowest());
        for (std::size_t i = 0; i < block.rows(); ++i) {
            for (std::size_t c = 0; c < low.size(); ++c) {
                low[c] = std::min(low[c], block(i, c));
                high[c] = std::max(high[c], block(i, c));
            }
        }
        for (std::size_t c = 0; c < low.size(); ++c) {
            lowest_.push_back(low[c]);
            scale_.push_back(high[c] - low[c] > least_range ? 1 / (high[c] - low[c]) : 0);
        }
    }
}

BlockScaling BlockScaling::load(ArchiveReader& archive, std::size_t columns) {
    BlockScaling scaling;
    scaling.lowest_ = archive.read_vector<double>();
    scaling.scale_ = archive.read_vector<double>();
    ArchiveReader::require(scaling.lowest_.size() == columns && scaling.scale_.size() == columns,
                           "the scaling of the augmented features");
    return scaling;
}

void BlockScaling::save(ArchiveWriter& archive) const {
    archive.write_vector(lowest_);
    archive.write_vector(scale_);
}

Matrix<double> BlockScaling::apply(std::span<const Matrix<double>> blocks, std::size_t rows) const {
    Matrix<double> joined(rows, scale_.size());
    for (std::size_t i = 0; i < rows; ++i) {
        std::size_t first = 0;
        for (const Matrix<double>& block : blocks) {
            for (std::size_t c = 0; c < block.cols(); ++c) {
                joined(i, first + c) = (block(i, c) - lowest_[first + c]) * scale_[first + c];
            }
            first += block.cols();
        }
    }
    return joined;
}

LogisticOptions selective_objective(const SfamOptions& options) {
    return {.ridge = 2 * options.lambda,
            .bias_ridge = 0,
            .lasso = options.lambda,
            .rule = StoppingRule::kkt,
            .tolerance = options.tolerance,
            .max_iterations = options.max_iterations};
}

SelectiveModel::SelectiveModel(ClassColumns columns, BlockScaling scaling, Matrix<double> weights)
    : columns_(std::move(columns)), scaling_(std::move(scaling)), weights_(std::move(weights)) {}

SelectiveModel SelectiveModel::fit(const Features& x, std::span<const Matrix<double>> blocks,
                                   const Targets& y, const SfamOptions& options, Context& context) {
    ClassColumns columns(y);
    require_blocks(blocks, x.rows(), columns.size());
    BlockScaling scaling(blocks);
    const Matrix<double> augmented = scaling.apply(blocks, x.rows());
    if (!all_finite(augmented.values())) {
        throw std::invalid_argument("an augmenter gave a value that is not finite");
    }

    const LogisticProblem pattern{.ridge_columns = x.cols(), .lasso_columns = augmented.cols()};
    std::vector<LogisticProblem> problems;
    std::vector<OneVsRest> dimensions;
    dimensions.reserve(y.dimensions());
    for (std::size_t j = 0; j < y.dimensions(); ++j)
        dimensions.emplace_back(y.classes().column(j), pattern, problems);
    const std::vector<LogisticFit> fits = solve_selective(x, augmented, problems, options, context);

    Matrix<double> weights(x.cols() + augmented.cols() + 1, columns.size());
    for (std::size_t j = 0; j < y.dimensions(); ++j) dimensions[j].collect(fits, weights, columns.first(j));
    return {std::move(columns), std::move(scaling), std::move(weights)};
}

SelectiveModel SelectiveModel::load(ArchiveReader& archive, const Shape& shape, std::size_t blocks) {
    ClassColumns columns = ClassColumns::load(archive, shape);
    const std::size_t augmented = blocks * columns.size();
    BlockScaling scaling = BlockScaling::load(archive, augmented);
    Matrix<double> weights = archive.read_matrix<double>();
    ArchiveReader::require(
        weights.rows() == shape.features + augmented + 1 && weights.cols() == columns.size(),
        "SFAM's weights");
    return {std::move(columns), std::move(scaling), std::move(weights)};
}

void SelectiveModel::save(ArchiveWriter& archive) const {
    columns_.save(archive);
    scaling_.save(archive);
    archive.write_matrix(weights_);
}

Matrix<double> SelectiveModel::scores(const Features& x, std::span<const Matrix<double>> blocks) const {
    require_blocks(blocks, x.rows(), columns_.size());
    return linear_scores(x, scaling_.apply(blocks, x.rows()), weights_);
}

Explanation SelectiveModel::explain(std::span<const std::string> block_names) const {
    const std::size_t size = columns_.size();
    const auto part = [&](std::size_t first, std::size_t count) {
        return transposed(row_range(weights_, first, count));
    };
    const std::size_t features = weights_.rows() - 1 - block_names.size() * size;
    Explanation explanation{.summary =
                                "Scores each class by a weighted sum of the features and of the augmented "
                                "features selected for it.",
                            .classes = columns_.classes(),
                            .feature_weights = part(0, features)};
    for (std::size_t at = 0; at < block_names.size(); ++at) {
        explanation.blocks.push_back({block_names[at], part(features + at * size, size)});
    }
    return explanation;
}

}  // namespace mdcbench
