#include "core/stacking/pool.hpp"

#include <algorithm>
#include <cmath>

#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/log_linear.hpp"
#include "core/numeric/vectors.hpp"
#include "core/support/parallel.hpp"
#include "core/table/splitter.hpp"
#include "core/table/targets.hpp"

namespace mdcbench {
namespace {

constexpr double greatest_power = 5;

/// What is added to a member's probabilities, so that one which is confident and wrong has no veto.
double softening(double most_in_all, std::size_t classes) {
    constexpr double most_softening = 0.003;
    return std::min(most_softening, most_in_all / static_cast<double>(classes));
}

}  // namespace

Pool Pool::fit(std::span<const Matrix<double>> out_of_fold, const Targets& y, double softening_in_all) {
    constexpr double prior_strength = 5;
    const ClassColumns columns(y);
    Pool pool(columns, {y.dimensions(), out_of_fold.size()}, std::vector<double>(columns.size()));
    pool.softening_in_all = softening_in_all;
    std::vector<WeightPrior> priors(
        out_of_fold.size(), {1 / static_cast<double>(out_of_fold.size()), prior_strength, greatest_power});
    priors.push_back({0, prior_strength, greatest_power});
    parallel_for(y.dimensions(), [&](std::size_t j) {
        std::vector<Matrix<double>> terms;
        for (const Matrix<double>& member : out_of_fold) {
            for (double& value : terms.emplace_back(columns.of_dimension(j, member)).values())
                value = std::log(value + softening(softening_in_all, columns.count(j)));
        }
        const std::vector<ClassId> labels = columns.labels(y, j);
        std::vector<double> rarities(columns.count(j), 1);
        for (const std::size_t i : rows_with_class(y, j)) rarities[labels[i]] += y.weight(i);
        for (double& rarity : rarities) rarity = -std::log(rarity);
        add_to_rows(terms.emplace_back(y.rows(), rarities.size()), 1, rarities);
        const std::vector<double> weights = fit_log_linear(terms, labels, evidence_of_rows(y, j), priors);
        std::copy_n(weights.begin(), out_of_fold.size(), pool.weights_.row(j).begin());
        add_scaled(std::span(pool.biases_).subspan(columns.first(j), rarities.size()), weights.back(),
                   rarities);
    });
    return pool;
}

Pool Pool::with_weights(std::span<const double> weights, const Targets& y) {
    const ClassColumns columns(y);
    Pool pool(columns, {y.dimensions(), weights.size()}, std::vector<double>(columns.size()));
    add_to_rows(pool.weights_, 1, weights);
    return pool;
}

double Pool::mean_weight(std::size_t member) const {
    return column_sums(weights_)[member] / static_cast<double>(weights_.rows());
}

Pool Pool::load(ArchiveReader& archive, const Shape& shape, std::size_t members) {
    ClassColumns columns = ClassColumns::load(archive, shape);
    Matrix<double> weights = archive.read_matrix<double>();
    std::vector<double> biases = archive.read_vector<double>();
    ArchiveReader::require(
        biases.size() == columns.size() && std::ranges::all_of(biases, is_moderate<double>) &&
            weights.rows() == shape.dimensions() && weights.cols() == members &&
            std::ranges::all_of(weights.values(), [](double w) { return w >= 0 && w <= greatest_power; }),
        "the weights of a stack's members");
    return {std::move(columns), std::move(weights), std::move(biases)};
}

void Pool::save(ArchiveWriter& archive) const {
    columns_.save(archive);
    archive.write_matrix(weights_);
    archive.write_vector(biases_);
}

Matrix<double> Pool::operator()(std::span<const Matrix<double>> members) const {
    Matrix<double> sums(members.front().rows(), columns_.size());
    add_to_rows(sums, 1, biases_);
    for (std::size_t j = 0; j < columns_.dimensions(); ++j) {
        const double added = softening(softening_in_all, columns_.count(j));
        for (std::size_t m = 0; m < members.size(); ++m) {
            for (std::size_t i = 0; weights_(j, m) > 0 && i < sums.rows(); ++i) {
                for (std::size_t c = columns_.first(j); c < columns_.first(j) + columns_.count(j); ++c)
                    sums(i, c) += weights_(j, m) * std::log(members[m](i, c) + added);
            }
        }
    }
    return columns_.softmax(std::move(sums));
}

}  // namespace mdcbench
