#include "baselines/trees/br_trees.hpp"

namespace mdcbench {
namespace {

class TreeModel final : public Model {
public:
    TreeModel(Shape shape, std::shared_ptr<const TreeEnsemble> trees)
        : Model(std::move(shape)), trees_(std::move(trees)) {}

    void save(ArchiveWriter& archive) const override { trees_->save(archive); }

    [[nodiscard]] Explanation explain() const override {
        return {.summary =
                    "Each dimension has trees of its own; a feature's weight is its share of what their "
                    "splits gained.",
                .classes = trees_->columns().classes(),
                .feature_weights = trees_->importances()};
    }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& context) const override {
        return trees_->columns().decode(*shared_probabilities(trees_, x, context), ScoreKind::probability);
    }

    std::shared_ptr<const TreeEnsemble> trees_;
};

template <typename Options, auto fit_trees, Votes votes>
class TreeMethod final : public Method {
public:
    explicit TreeMethod(const Options& options) : options_(options) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        return std::make_unique<TreeModel>(shape, TreeEnsemble::load(archive, shape, votes));
    }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        return std::make_unique<TreeModel>(Shape::of(x, y), fit_trees(x, y, options_, context));
    }

    Options options_;
};

}  // namespace

std::unique_ptr<const Method> make_br_forest(const ForestOptions& options) {
    return std::make_unique<TreeMethod<ForestOptions, fit_forest, Votes::shares>>(options);
}

std::unique_ptr<const Method> make_br_boost(const BoostOptions& options) {
    return std::make_unique<TreeMethod<BoostOptions, fit_boosting, Votes::log_odds>>(options);
}

}  // namespace mdcbench
