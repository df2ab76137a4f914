#include "core/learners/trees/ensemble.hpp"

#include "core/numeric/softmax.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {

void to_probabilities(std::span<double> sums, TreeOutput output) {
    if (output == TreeOutput::log_odds) return softmax(sums);
    double total = 0;
    for (double& sum : sums) total += sum = std::max(sum, 0.0);
    for (double& sum : sums) sum = total > 0 ? sum / total : 1 / static_cast<double>(sums.size());
}

ClassLabels labels_of(const Targets& y, const ClassColumns& columns, std::size_t j) {
    return {columns.labels(y, j), columns.count(j)};
}

TreeEnsemble::TreeEnsemble(TreeOutput output, ClassColumns columns, BinBorders borders,
                           std::vector<TargetTrees> targets)
    : TargetsFit(std::move(columns)),
      output_(output),
      borders_(std::move(borders)),
      targets_(std::move(targets)) {}

std::shared_ptr<const TreeEnsemble> TreeEnsemble::load(ArchiveReader& archive, const Shape& shape,
                                                       TreeOutput output, bool multi_target) {
    ClassColumns columns = ClassColumns::load(archive, shape);
    BinBorders borders = BinBorders::load(archive, shape.features);
    std::vector<TargetTrees> targets(multi_target ? 1 : columns.dimensions());
    for (std::size_t j = 0; j < targets.size(); ++j)
        targets[j] = TargetTrees::load(archive, borders, multi_target ? columns.size() : columns.count(j));
    return std::make_shared<const TreeEnsemble>(output, std::move(columns), std::move(borders),
                                                std::move(targets));
}

void TreeEnsemble::save(ArchiveWriter& archive) const {
    columns().save(archive);
    borders_.save(archive);
    for (const TargetTrees& target : targets_) target.save(archive, borders_);
}

Matrix<double> TreeEnsemble::probabilities(const Features& x,
                                           std::span<const TargetTrees::Filter> filters) const {
    const BinnedFeatures binned(x, borders_);
    Matrix<double> result(x.rows(), columns().size());
    parallel_for(targets_.size(), [&](std::size_t j) {
        const Matrix<double> part =
            probabilities_of(j, binned, filters.empty() ? TargetTrees::Filter() : filters[j]);
        for (std::size_t i = 0; i < x.rows(); ++i) {
            std::ranges::copy(part.row(i), &result(i, columns().first(j)));
        }
    });
    return result;
}

Matrix<double> TreeEnsemble::probabilities_of(std::size_t j, const Features& x) const {
    if (is_multi_target()) return TargetsFit::probabilities_of(j, x);
    return probabilities_of(j, BinnedFeatures(x, borders_), {});
}

Matrix<double> TreeEnsemble::probabilities_of(std::size_t j, const BinnedFeatures& x,
                                              const TargetTrees::Filter& filter) const {
    Matrix<double> sums = targets_[j].sums(x, filter);
    for (std::size_t i = 0; i < sums.rows(); ++i) {
        for (std::size_t first = 0, own = j; first < sums.cols(); first += columns().count(own++))
            to_probabilities(sums.row(i).subspan(first, columns().count(own)), output_);
    }
    return sums;
}

Matrix<double> TreeEnsemble::importances() const {
    Matrix<double> result(columns().size(), borders_.features());
    for (std::size_t c = 0; c < columns().size(); ++c) {
        const std::span<const float> shares = importances_of(columns().classes()[c].dimension);
        std::ranges::copy(shares, result.row(c).begin());
    }
    return result;
}

SharedLearner make_tree_learner(
    std::string description, TreeOutput output, OutOfFoldCost out_of_fold,
    std::function<FittedTrees(const Features&, const Targets&, bool, Context&)> grow) {
    return make_targets_learner(
        {std::move(description), InputWeights::importances, out_of_fold,
         [grow = std::move(grow)](const Features& x, const Targets& y, bool wanted, Context& context) {
             const FittedTrees grown = grow(x, y, wanted, context);
             return WithOutOfFold<TargetsFit>{grown.fit, grown.probabilities};
         },
         [output](ArchiveReader& archive, const Shape& shape) {
             return TreeEnsemble::load(archive, shape, output);
         }});
}

}  // namespace mdcbench
