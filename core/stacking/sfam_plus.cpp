#include "core/stacking/sfam_plus.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "core/model/registry.hpp"
#include "core/sfam/augmenter_choice.hpp"
#include "core/sfam/augmenter_set.hpp"
#include "core/sfam/tree_augmenters.hpp"
#include "core/stacking/combinations.hpp"
#include "core/stacking/input_bounds.hpp"
#include "core/support/sha256.hpp"
#include "core/support/shared_work.hpp"

namespace mdcbench {
namespace {

std::vector<std::size_t> tree_places(const AugmenterSet& set) {
    std::vector<std::size_t> places;
    for (std::size_t at = 0; at < set.names().size(); ++at) {
        if (trees_of(set[at]) != nullptr) places.push_back(at);
    }
    return places;
}

class SfamPlusModel final : public Model {
public:
    SfamPlusModel(Shape shape, AugmenterSet augmenters, Blend blend, std::optional<Combinations> combinations,
                  InputBounds bounds)
        : Model(std::move(shape)),
          augmenters_(std::move(augmenters)),
          blend_(std::move(blend)),
          combinations_(std::move(combinations)),
          bounds_(std::move(bounds)) {}

    void save(ArchiveWriter& archive) const override {
        augmenters_.save(archive);
        blend_.save(archive);
        if (combinations_) combinations_->save(archive);
        bounds_.save(archive);
    }

    [[nodiscard]] Explanation explain() const override {
        const BlendChoice& choice = blend_.choice();
        Explanation explanation = blend_.explain(augmenters_.names());
        explanation.summary =
            fmt::format("Predicts the likeliest {} by a selective linear model (lasso {:g}, ridge {:g})",
                        combinations_ ? "combination of classes" : "class of each dimension", choice.lambda,
                        choice.lambda / (choice.feature_scale * choice.feature_scale));
        // The trees' block stands in for the features, so the linear weights would not show which matter.
        if (const std::vector<std::size_t> trees = tree_places(augmenters_); !trees.empty()) {
            explanation.feature_weights = trees_of(augmenters_[trees.front()])->importances();
            explanation.summary += fmt::format(
                " blended with the trees (weight {:g}); a feature's weight is its share of what the splits "
                "of '{}' gained",
                choice.tree_weight, augmenters_.names()[trees.front()]);
        }
        explanation.summary += '.';
        return explanation;
    }

private:
    [[nodiscard]] Prediction do_predict(const Features& rows, Context& context) const override {
        const Features x = bounds_.clamped(rows);
        const Matrix<double> probabilities =
            blend_.probabilities(x, {augmenters_.transform(x, context), tree_places(augmenters_)});
        Prediction prediction = blend_.columns().decode(probabilities, ScoreKind::probability);
        if (combinations_) prediction.classes = combinations_->likeliest(probabilities);
        return prediction;
    }

    AugmenterSet augmenters_;
    Blend blend_;
    std::optional<Combinations> combinations_;
    InputBounds bounds_;
};

struct FittedBlend {
    Blend blend;
    Matrix<double> held_out;
};

/// An augmenter's options are its own affair, so a fit is known by the values that it starts from.
std::string blend_key(const AugmentedBlocks& augmented, const BlendOptions& options) {
    ArchiveWriter inputs;
    for (const Matrix<double>& block : augmented.blocks) inputs.write_matrix(block);
    inputs.write_vector(augmented.of_trees);
    return work_key("blend of " + sha256(inputs.bytes()), options, bind_blend);
}

class SfamPlus final : public Method {
public:
    SfamPlus(Augmenters augmenters, const BlendOptions& options, Decoding decoding)
        : augmenters_(std::move(augmenters)), options_(options), decoding_(decoding) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        AugmenterSet set = AugmenterSet::load(augmenters_, archive, shape);
        Blend blend = Blend::load(archive, shape, augmenters_.size());
        const ClassColumns& columns = blend.columns();
        set.require_width(shape, columns.size());
        std::optional<Combinations> combinations;
        if (decoding_ == Decoding::joint) combinations = Combinations::load(archive, columns);
        InputBounds bounds =
            archive.version() >= 3 ? InputBounds::load(archive, shape.features) : InputBounds();
        return std::make_unique<SfamPlusModel>(shape, std::move(set), std::move(blend),
                                               std::move(combinations), std::move(bounds));
    }

    [[nodiscard]] std::size_t neighbours() const override { return neighbours_of(augmenters_); }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        AugmentedBlocks augmented;
        AugmenterSet set = AugmenterSet::fit(augmenters_, x, y, context, augmented.blocks);
        augmented.of_trees = tree_places(set);
        const auto fitted = SharedWork::share<FittedBlend>(
            context, blend_key(augmented, options_), {x.identity(), y.identity()}, [&](Context& inner) {
                Matrix<double> held_out;
                Blend blend = Blend::fit(x, augmented, y, options_, inner, held_out);
                return FittedBlend{std::move(blend), std::move(held_out)};
            });
        std::optional<Combinations> combinations;
        if (decoding_ == Decoding::joint) combinations = Combinations::fit(y, fitted->held_out);
        return std::make_unique<SfamPlusModel>(Shape::of(x, y), std::move(set), fitted->blend,
                                               std::move(combinations), InputBounds(x));
    }

    Augmenters augmenters_;
    BlendOptions options_;
    Decoding decoding_;
};

template <Decoding decoding>
std::unique_ptr<const Method> build_sfam_plus(ParameterBinder& bind) {
    BlendOptions options;
    bind_blend(bind, options);
    AugmenterChoice choice{.names = {"knn_weighted", "forest"}};
    bind_augmenters(bind, choice);
    bind_forest(bind, choice.forest);
    bind_boosting_but_min_leaf(bind, choice.boost);
    return make_sfam_plus(choice.make(), options, decoding);
}

template <Decoding decoding>
MethodEntry sfam_plus_variant(const char* name, const char* help) {
    return {
        .name = name,
        .help = help,
        .note = "not in the SFAM paper; the defaults were chosen while looking at the paper's ten data sets",
        .version = 3,
        .scores = ScoreKind::probability,
        .build = build_sfam_plus<decoding>};
}

}  // namespace

std::unique_ptr<const Method> make_sfam_plus(Augmenters augmenters, const BlendOptions& options,
                                             Decoding decoding) {
    const double weight = options.tree_weight.value_or(0);
    if (!(options.lambda.value_or(1) > 0 && weight >= 0 && weight <= 1)) {
        throw std::invalid_argument("lambda must be above 0, and the tree weight from 0 to 1");
    }
    return std::make_unique<SfamPlus>(std::move(augmenters), options, decoding);
}

MethodEntry sfam_plus_entry() {
    return sfam_plus_variant<Decoding::by_dimension>("SFAM+",
                                                     "SFAM over neighbour and random-forest features, "
                                                     "blended with the forest; for the most labels right.");
}

MethodEntry sfam_plus_joint_entry() {
    return sfam_plus_variant<Decoding::joint>(
        "SFAM+joint",
        "SFAM+ predicting the likeliest combination of classes; for the most whole rows right.");
}

}  // namespace mdcbench
