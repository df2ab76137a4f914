#include "core/sfam/tree_augmenters.hpp"

#include <cmath>

namespace mdcbench {
namespace {

/// Keeps the log-odds of a unanimous vote finite.
constexpr double softening = 0.01;

Matrix<double> log_odds(Matrix<double> probabilities) {
    for (double& p : probabilities.values()) p = std::log((p + softening) / (1 - p + softening));
    return probabilities;
}

class FittedTrees final : public FittedAugmenter {
public:
    explicit FittedTrees(std::shared_ptr<const TreeEnsemble> trees) : trees_(std::move(trees)) {}

    [[nodiscard]] Matrix<double> transform(const Features& x, Context& context) const override {
        return log_odds(*shared_probabilities(trees_, x, context));
    }
    void save(ArchiveWriter& archive) const override { trees_->save(archive); }
    [[nodiscard]] const TreeEnsemble& trees() const { return *trees_; }

private:
    std::shared_ptr<const TreeEnsemble> trees_;
};

class TreeAugmenter final : public Augmenter {
public:
    using Fit = std::function<HeldOutTrees(const Features&, const Targets&, Context&)>;

    TreeAugmenter(std::string name, TreeOutput output, Fit fit)
        : name_(std::move(name)), output_(output), fit_(std::move(fit)) {}

    [[nodiscard]] std::string name() const override { return name_; }

    [[nodiscard]] Augmentation fit(const Features& x, const Targets& y, Context& context) const override {
        const HeldOutTrees held_out = fit_(x, y, context);
        return {std::make_shared<FittedTrees>(held_out.fit), log_odds(*held_out.probabilities)};
    }

    [[nodiscard]] std::shared_ptr<const FittedAugmenter> load(ArchiveReader& archive,
                                                              const Shape& shape) const override {
        return std::make_shared<FittedTrees>(TreeEnsemble::load(archive, shape, output_));
    }

private:
    std::string name_;
    TreeOutput output_;
    Fit fit_;
};

}  // namespace

std::shared_ptr<const Augmenter> forest_log_odds(const ForestOptions& options) {
    return std::make_shared<TreeAugmenter>("forest", TreeOutput::shares,
                                           [options](const Features& x, const Targets& y, Context& context) {
                                               return held_out_forest(x, y, options, context);
                                           });
}

std::shared_ptr<const Augmenter> boost_log_odds(const BoostOptions& options) {
    return std::make_shared<TreeAugmenter>("boost", TreeOutput::log_odds,
                                           [options](const Features& x, const Targets& y, Context& context) {
                                               return cross_fitted_boosting(x, y, options, context);
                                           });
}

bool is_tree_augmenter(const std::string& name) {
    return name == "forest" || name == "boost";
}

Matrix<double> tree_importances(const FittedAugmenter& fitted) {
    return dynamic_cast<const FittedTrees&>(fitted).trees().importances();
}

double probability_of_log_odds(double value) {
    return std::clamp((1 + 2 * softening) / (1 + std::exp(-value)) - softening, 0.0, 1.0);
}

}  // namespace mdcbench
