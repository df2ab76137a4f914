// RF-PCT: a random forest of predictive clustering trees (Kocev, Vens, Struyf and Dzeroski, 2013). Each tree
// serves all targets: a split lowers the sum of their impurities, and a leaf holds the class shares of each.

#include "core/learners/method_of.hpp"
#include "core/learners/trees/ensemble.hpp"
#include "core/model/method.hpp"
#include "core/model/registry.hpp"

namespace mdcbench {
namespace {

struct FittedPctForest {
    std::shared_ptr<const TreeEnsemble> trees;

    void save(ArchiveWriter& archive) const { trees->save(archive); }

    [[nodiscard]] Prediction predict(const Features& x, Context& /*context*/) const {
        return trees->columns().decode(trees->probabilities(x), ScoreKind::probability);
    }

    [[nodiscard]] Explanation explain() const {
        return {.summary =
                    "Predicts all targets by one random forest; a feature's weight is its share of what "
                    "the splits gained, over all targets.",
                .classes = trees->columns().classes(),
                .feature_weights = trees->importances()};
    }
};

class PctForest final : public OutOfFoldMethod {
public:
    explicit PctForest(const ForestOptions& options) : options_(options) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        return std::make_unique<ModelOf<FittedPctForest>>(
            shape, FittedPctForest{TreeEnsemble::load(archive, shape, TreeOutput::shares, true)});
    }

    [[nodiscard]] bool takes_weights() const override { return true; }

private:
    [[nodiscard]] FitResult do_fit_out_of_fold(const Features& x, const Targets& y, Context& context,
                                               OutOfFold wanted) const override {
        const bool out_of_bag = wanted != OutOfFold::never && out_of_bag_serves(y);
        const FittedTrees grown = fit_forest(x, y, options_, out_of_bag, context);
        return {std::make_unique<ModelOf<FittedPctForest>>(Shape::of(x, y), FittedPctForest{grown.fit}),
                out_of_bag ? grown.fit->columns().decode(*grown.probabilities, ScoreKind::probability)
                           : Prediction()};
    }

    ForestOptions options_;
};

}  // namespace

MethodEntry rf_pct_entry() {
    return {.name = "RF-PCT",
            .help = "A random forest of predictive clustering trees, each of which serves all targets.",
            .scores = ScoreKind::probability,
            .build = [](ParameterBinder& bind) -> std::unique_ptr<const Method> {
                ForestOptions options{
                    .trees = 100, .min_leaf = 2, .multi_target = true, .impurity = Impurity::entropy};
                bind_forest(bind, options);
                return std::make_unique<PctForest>(options);
            }};
}

}  // namespace mdcbench
