#include "core/learners/trees/ensemble.hpp"

#include <cmath>

#include "core/support/parallel.hpp"
#include "core/support/shared_work.hpp"

namespace mdcbench {

void to_probabilities(std::span<double> sums, TreeOutput output) {
    const double highest = sums[argmax(sums)];
    double total = 0;
    for (double& sum : sums) {
        sum = output == TreeOutput::log_odds ? std::exp(sum - highest) : std::max(sum, 0.0);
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

TreeEnsemble::TreeEnsemble(TreeOutput output, ClassColumns columns, BinBorders borders,
                           std::vector<TargetTrees> targets)
    : output_(output),
      columns_(std::move(columns)),
      borders_(std::move(borders)),
      targets_(std::move(targets)) {}

std::shared_ptr<const TreeEnsemble> TreeEnsemble::load(ArchiveReader& archive, const Shape& shape,
                                                       TreeOutput output) {
    ClassColumns columns = ClassColumns::load(archive, shape);
    BinBorders borders = BinBorders::load(archive, shape.features);
    std::vector<TargetTrees> targets;
    targets.reserve(columns.dimensions());
    for (std::size_t j = 0; j < columns.dimensions(); ++j) {
        targets.push_back(TargetTrees::load(archive, borders, columns.count(j)));
    }
    return std::make_shared<const TreeEnsemble>(output, std::move(columns), std::move(borders),
                                                std::move(targets));
}

void TreeEnsemble::save(ArchiveWriter& archive) const {
    columns_.save(archive);
    borders_.save(archive);
    for (const TargetTrees& target : targets_) target.save(archive, borders_);
}

Matrix<double> TreeEnsemble::probabilities(const Features& x,
                                           std::span<const TargetTrees::Filter> filters) const {
    const BinnedFeatures binned(x, borders_);
    Matrix<double> result(x.rows(), columns_.size());
    parallel_for(targets_.size(), [&](std::size_t j) {
        const Matrix<double> part =
            probabilities_of(j, binned, filters.empty() ? TargetTrees::Filter() : filters[j]);
        for (std::size_t i = 0; i < x.rows(); ++i) {
            std::copy(part.row(i).begin(), part.row(i).end(), &result(i, columns_.first(j)));
        }
    });
    return result;
}

Matrix<double> TreeEnsemble::probabilities_of(std::size_t j, const Features& x) const {
    return probabilities_of(j, BinnedFeatures(x, borders_), {});
}

Matrix<double> TreeEnsemble::probabilities_of(std::size_t j, const BinnedFeatures& x,
                                              const TargetTrees::Filter& filter) const {
    Matrix<double> sums = targets_[j].sums(x, filter);
    for (std::size_t i = 0; i < sums.rows(); ++i) to_probabilities(sums.row(i), output_);
    return sums;
}

Matrix<double> TreeEnsemble::importances() const {
    Matrix<double> result(columns_.size(), borders_.features());
    for (std::size_t c = 0; c < columns_.size(); ++c) {
        const std::vector<float>& shares = importances_of(columns_.classes()[c].dimension);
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
