#include "mdcbench/sfam.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/learners/method_of.hpp"
#include "core/model/method.hpp"
#include "core/sfam/augmenter_set.hpp"
#include "core/sfam/selective_model.hpp"
#include "mdcbench/augmenter.hpp"

namespace mdcbench {
namespace {

struct SfamRecipe {
    Augmenters augmenters;
    SfamOptions options;
};

struct FittedSfam {
    AugmenterSet augmenters;
    SelectiveModel selective;

    static FittedSfam fit(const Features& x, const Targets& y, const SfamRecipe& recipe, Context& context) {
        std::vector<Matrix<double>> blocks;
        AugmenterSet set = AugmenterSet::fit(recipe.augmenters, x, y, context, blocks);
        return {std::move(set), SelectiveModel::fit(x, blocks, y, recipe.options, context)};
    }

    static FittedSfam load(ArchiveReader& archive, const Shape& shape, const SfamRecipe& recipe) {
        FittedSfam fitted{AugmenterSet::load(recipe.augmenters, archive, shape),
                          SelectiveModel::load(archive, shape, recipe.augmenters.size())};
        fitted.augmenters.require_width(shape, fitted.selective.columns().size());
        return fitted;
    }

    void save(ArchiveWriter& archive) const {
        augmenters.save(archive);
        selective.save(archive);
    }

    [[nodiscard]] Prediction predict(const Features& x, Context& context) const {
        return selective.columns().decode(selective.scores(x, augmenters.transform(x, context)),
                                          ScoreKind::decision);
    }

    [[nodiscard]] Explanation explain() const { return selective.explain(augmenters.names()); }
};

}  // namespace

const AugmenterSet* sfam_augmenters(const Model& model) {
    const auto* found = find_wrapped<ModelOf<FittedSfam>>(model);
    return found != nullptr ? &found->fitted().augmenters : nullptr;
}

void FittedAugmenter::save(ArchiveWriter& /*archive*/) const {
    throw std::logic_error("this augmenter does not implement save");
}

std::shared_ptr<const FittedAugmenter> Augmenter::load(ArchiveReader& /*archive*/,
                                                       const Shape& /*shape*/) const {
    throw std::logic_error("the augmenter '" + name() + "' does not implement load");
}

std::unique_ptr<const Method> make_sfam(Augmenters augmenters, const SfamOptions& options) {
    if (std::ranges::count(augmenters, std::shared_ptr<const Augmenter>()) > 0)
        throw std::invalid_argument("an augmenter is null");
    if (!(options.lambda > 0 && options.tolerance > 0))
        throw std::invalid_argument("lambda and tolerance must be above 0");
    const std::size_t neighbours = neighbours_of(augmenters);
    return method_of<FittedSfam>(SfamRecipe{std::move(augmenters), options}, neighbours);
}

}  // namespace mdcbench
