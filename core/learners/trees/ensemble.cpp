#include "core/learners/trees/ensemble.hpp"

#include <cmath>

#include "core/support/parallel.hpp"
#include "core/support/shared_work.hpp"

namespace mdcbench {

void to_probabilities(std::span<double> sums, Votes votes) {
    const double highest = sums[argmax(sums)];
    double total = 0;
    for (double& sum : sums) {
        sum = votes == Votes::log_odds ? std::exp(sum - highest) : std::max(sum, 0.0);
        total += sum;
    }
    for (double& sum : sums) sum = total > 0 ? sum / total : 1 / static_cast<double>(sums.size());
}

ClassLabels labels_of(const Targets& y, const ClassColumns& columns, std::size_t j) {
    ClassLabels labels{std::vector<ClassId>(y.rows()), columns.count(j)};
    for (std::size_t i = 0; i < y.rows(); ++i) {
        labels.of_row[i] = static_cast<ClassId>(columns.column(j, y(i, j)) - columns.first(j));
    }
    return labels;
}

TreeEnsemble::TreeEnsemble(Votes votes, ClassColumns columns, BinBorders borders, std::vector<Grove> groves)
    : votes_(votes), columns_(std::move(columns)), borders_(std::move(borders)), groves_(std::move(groves)) {}

std::shared_ptr<const TreeEnsemble> TreeEnsemble::load(ArchiveReader& archive, const Shape& shape,
                                                       Votes votes) {
    ClassColumns columns = ClassColumns::load(archive, shape);
    BinBorders borders = BinBorders::load(archive, shape.features);
    std::vector<Grove> groves;
    groves.reserve(columns.dimensions());
    for (std::size_t j = 0; j < columns.dimensions(); ++j) {
        groves.push_back(Grove::load(archive, borders, columns.count(j)));
    }
    return std::make_shared<const TreeEnsemble>(votes, std::move(columns), std::move(borders),
                                                std::move(groves));
}

void TreeEnsemble::save(ArchiveWriter& archive) const {
    columns_.save(archive);
    borders_.save(archive);
    for (const Grove& grove : groves_) grove.save(archive, borders_);
}

Matrix<double> TreeEnsemble::probabilities(const Features& x, std::span<const Grove::Filter> filters) const {
    const BinnedFeatures binned(x, borders_);
    Matrix<double> result(x.rows(), columns_.size());
    parallel_for(groves_.size(), [&](std::size_t j) {
        Matrix<double> sums = groves_[j].sums(binned, filters.empty() ? Grove::Filter() : filters[j]);
        for (std::size_t i = 0; i < x.rows(); ++i) {
            to_probabilities(sums.row(i), votes_);
            std::copy(sums.row(i).begin(), sums.row(i).end(), &result(i, columns_.first(j)));
        }
    });
    return result;
}

Matrix<double> TreeEnsemble::importances() const {
    Matrix<double> result(columns_.size(), borders_.features());
    for (std::size_t c = 0; c < columns_.size(); ++c) {
        const std::vector<float>& shares = groves_[columns_.classes()[c].dimension].importances();
        std::copy(shares.begin(), shares.end(), result.row(c).begin());
    }
    return result;
}

std::shared_ptr<const Matrix<double>> shared_probabilities(const std::shared_ptr<const TreeEnsemble>& trees,
                                                           const Features& x, Context& context) {
    return SharedWork::share<Matrix<double>>(context, "tree probabilities", {trees, x.identity()},
                                             [&](Context&) { return trees->probabilities(x); });
}

}  // namespace mdcbench
