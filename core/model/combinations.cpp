#include "core/model/combinations.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/model/method.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"
#include "core/table/targets.hpp"
#include "core/table/weights.hpp"

namespace mdcbench {
namespace {

/// Pulls the factor of a rare combination towards 1.
constexpr double prior_count = 5;
/// An expected count is at most this much too low, for the products that are left out.
constexpr double neglected_count = 0.01;
/// The expected counts come from at most this many evenly spaced rows, which keeps their cost linear.
constexpr std::size_t most_expecting_rows = 30000;

double factor_for(double observed, double expected) {
    return (observed + prior_count) / (expected + prior_count);
}

}  // namespace

Combinations::Combinations(ClassColumns columns, Matrix<std::uint32_t> seen)
    : columns_(std::move(columns)),
      seen_(std::move(seen)),
      shared_(seen_.rows()),
      after_(seen_.rows(), seen_.cols()) {
    for (std::size_t c = 1; c < seen_.rows(); ++c) {
        const std::span<const std::uint32_t> row = seen_.row(c);
        shared_[c] = static_cast<std::size_t>(
            std::mismatch(row.begin(), row.end(), seen_.row(c - 1).begin()).first - row.begin());
    }
    for (std::size_t c = seen_.rows(); c-- > 0;) {
        for (std::size_t j = 0; j < seen_.cols(); ++j) {
            const bool next_agrees = c + 1 < seen_.rows() && shared_[c + 1] > j;
            after_(c, j) = next_agrees ? after_(c + 1, j) : static_cast<std::uint32_t>(c + 1);
        }
    }
}

template <typename Visit>
void Combinations::for_likely(std::span<const double> probabilities, double floor, Visit&& visit) const {
    const std::size_t dimensions = seen_.cols();
    std::vector<double> prefix(dimensions + 1, 1);
    for (std::size_t c = 0; c < seen_.rows();) {
        std::size_t j = shared_[c];
        for (; j < dimensions; ++j) {
            prefix[j + 1] = prefix[j] * probabilities[seen_(c, j)];
            if (prefix[j + 1] < floor) break;
        }
        if (j == dimensions) visit(c, prefix[j]);
        c = j == dimensions ? c + 1 : after_(c, j);
    }
}

Combinations Combinations::fit(const Targets& y, const Matrix<double>& out_of_fold) {
    const ClassColumns columns(y);
    std::map<std::vector<std::uint32_t>, double> counts;
    std::vector<std::uint32_t> row(y.dimensions());
    const std::vector<std::size_t> whole = whole_rows(y);
    for (const std::size_t i : whole) {
        for (std::size_t j = 0; j < row.size(); ++j)
            row[j] = static_cast<std::uint32_t>(columns.column(j, y(i, j)));
        counts[row] += y.weight(i);
    }
    std::vector<std::uint32_t> seen;
    for (const auto& [combination, count] : counts) extend(seen, combination);
    Combinations result(columns,
                        Matrix<std::uint32_t>::from_values(counts.size(), y.dimensions(), std::move(seen)));

    const double rows = total_weight(y, whole);
    std::vector<std::size_t> sampled(std::min(whole.size(), most_expecting_rows));
    for (std::size_t s = 0; s < sampled.size(); ++s) sampled[s] = whole[s * whole.size() / sampled.size()];
    const double sampled_rows = total_weight(y, sampled);
    std::vector<double> expected(counts.size());
    for (const std::size_t i : sampled) {
        result.for_likely(out_of_fold.row(i), neglected_count / rows, [&](std::size_t c, double product) {
            expected[c] += y.weight(i) * product * rows / sampled_rows;
        });
    }
    double seen_once = 0;
    double expected_unseen = rows;
    for (const auto& [combination, count] : counts) {
        const double expected_here = expected[result.factors_.size()];
        result.factors_.push_back(factor_for(count, expected_here));
        seen_once += count <= 1 ? count : 0;
        expected_unseen -= expected_here;
    }
    result.unseen_factor_ = std::min(1.0, factor_for(seen_once, expected_unseen));
    return result;
}

Combinations Combinations::load(ArchiveReader& archive, const ClassColumns& columns) {
    Matrix<std::uint32_t> seen = archive.read_matrix<std::uint32_t>();
    ArchiveReader::require(seen.rows() > 0 && seen.cols() == columns.dimensions(), "the class combinations");
    for (std::size_t c = 0; c < seen.rows(); ++c) {
        for (std::size_t j = 0; j < seen.cols(); ++j) {
            ArchiveReader::require(
                seen(c, j) < columns.size() && columns.classes()[seen(c, j)].dimension == j,
                "a class combination");
        }
    }
    Combinations result(columns, std::move(seen));
    result.factors_ = archive.read_vector<double>();
    result.unseen_factor_ = archive.read_number();
    const auto valid = [](double factor) { return factor > 0 && std::isfinite(factor); };
    ArchiveReader::require(result.factors_.size() == result.seen_.rows() && valid(result.unseen_factor_) &&
                               std::all_of(result.factors_.begin(), result.factors_.end(), valid),
                           "the factors of the class combinations");
    return result;
}

void Combinations::save(ArchiveWriter& archive) const {
    archive.write_matrix(seen_);
    archive.write_vector(factors_);
    archive.write_number(unseen_factor_);
}

void Combinations::choose(std::span<const double> probabilities, double least_ratio,
                          std::span<ClassId> classes) const {
    // Relative to each dimension's best, whose own product is then 1 however many dimensions there are.
    std::vector<double> relative(probabilities.size());
    std::vector<std::uint32_t> best_columns(classes.size());
    for (std::size_t j = 0; j < classes.size(); ++j) {
        const std::size_t first = columns_.first(j);
        best_columns[j] =
            static_cast<std::uint32_t>(first + argmax(probabilities.subspan(first, columns_.count(j))));
        for (std::size_t c = first; c < first + columns_.count(j); ++c)
            relative[c] = probabilities[c] / probabilities[best_columns[j]];
    }
    double worth_of_best_classes = unseen_factor_;
    double most_worth = 0;
    std::size_t worthiest = 0;
    for_likely(relative, least_ratio, [&](std::size_t c, double product) {
        if (std::equal(best_columns.begin(), best_columns.end(), seen_.row(c).begin()))
            worth_of_best_classes = factors_[c];
        if (product * factors_[c] <= most_worth) return;
        most_worth = product * factors_[c];
        worthiest = c;
    });
    const std::span<const std::uint32_t> chosen =
        most_worth > worth_of_best_classes ? seen_.row(worthiest) : best_columns;
    for (std::size_t j = 0; j < classes.size(); ++j) classes[j] = columns_.classes()[chosen[j]].class_id;
}

Prediction Combinations::decoded(Prediction prediction, const Shape& shape) const {
    constexpr std::size_t rows_per_task = 256;
    const auto [least, greatest] = std::minmax_element(factors_.begin(), factors_.end());
    const double least_ratio = std::min(*least, unseen_factor_) / *greatest;
    const Matrix<double> probabilities = columns_.of_scores(probabilities_of(prediction, shape));
    Matrix<ClassId>& classes = prediction.classes;
    parallel_chunks(classes.rows(), rows_per_task, [&](std::size_t first, std::size_t last) {
        for (std::size_t i = first; i < last; ++i) choose(probabilities.row(i), least_ratio, classes.row(i));
    });
    return prediction;
}

}  // namespace mdcbench
