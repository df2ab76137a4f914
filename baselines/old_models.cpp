#include "core/model/old_models.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/learners/logistic_learner.hpp"
#include "core/learners/trees/ensemble.hpp"
#include "core/model/combinations.hpp"
#include "core/model/decisions.hpp"
#include "core/stacking/sfam_plus.hpp"
#include "core/stacking/stack.hpp"
#include "core/support/archive_texts.hpp"

namespace mdcbench {
namespace {

/// BR-forest and BR-boost at version 1 saved a bare ensemble.
class OldTrees final : public Model {
public:
    OldTrees(ArchiveReader& archive, const Shape& shape, TreeOutput output)
        : Model(shape), trees_(TreeEnsemble::load(archive, shape, output)) {}

    void save(ArchiveWriter& archive) const override { trees_->save(archive); }

    [[nodiscard]] Explanation explain() const override {
        return {
            "Predicts each dimension on its own by trees; a feature's weight is its share of what their "
            "splits gained.",
            trees_->columns().classes(), trees_->importances()};
    }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& /*context*/) const override {
        return trees_->columns().decode(trees_->probabilities(x), ScoreKind::probability);
    }

    std::shared_ptr<const TreeEnsemble> trees_;
};

/// Stack at version 1 ended in the combinations for "decode", if it had any.
class OldStack final : public ModelWrapper {
public:
    OldStack(std::shared_ptr<const Model> stack, ArchiveReader& archive) : ModelWrapper(std::move(stack)) {
        if (archive.read_size() != 0) combinations_ = Combinations::load(archive, stack_columns(*inner()));
    }

    void save(ArchiveWriter& archive) const override {
        inner()->save(archive);
        archive.write_size(combinations_ ? 1 : 0);
        if (combinations_) combinations_->save(archive);
    }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& context) const override {
        const Prediction prediction = inner()->predict(x, context);
        return combinations_ ? combinations_->decoded(prediction, shape()) : prediction;
    }

    std::optional<Combinations> combinations_;
};

/// SFAM+ up to version 4 took a weighted mean of its two members, and SFAM+joint held its combinations.
class OldSfamPlus final : public Model {
public:
    OldSfamPlus(const Augmenters& augmenters, bool joint, ArchiveReader& archive, const Shape& shape)
        : Model(shape),
          members_(SfamPlusMembers::load(augmenters, archive, shape)),
          tree_weight_(archive.read_number()),
          has_bounds_(archive.version() >= 3) {
        ArchiveReader::require(tree_weight_ >= 0 && tree_weight_ <= 1, "the choices of SFAM+");
        if (joint) combinations_ = Combinations::load(archive, members_.selective.model.columns());
        if (has_bounds_) members_.bounds = InputBounds::load(archive, shape.features);
    }

    void save(ArchiveWriter& archive) const override {
        members_.augmenters.save(archive);
        members_.selective.save(archive);
        archive.write_number(tree_weight_);
        if (combinations_) combinations_->save(archive);
        if (has_bounds_) members_.bounds.save(archive);
    }

    [[nodiscard]] Explanation explain() const override { return members_.explain(tree_weight_); }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& context) const override {
        std::vector<Matrix<double>> members = members_.probabilities(x, context);
        const std::span<double> mean = members.front().values();
        for (std::size_t e = 0; e < mean.size(); ++e)
            mean[e] = std::lerp(mean[e], members.back().values()[e], tree_weight_);
        const Prediction prediction =
            members_.selective.model.columns().decode(members.front(), ScoreKind::probability);
        return combinations_ ? combinations_->decoded(prediction, shape()) : prediction;
    }

    SfamPlusMembers members_;
    double tree_weight_;
    bool has_bounds_;
    std::optional<Combinations> combinations_;
};

/// Today's name of an old parameter, given all that the method has: empty if it belonged to an augmenter that
/// is not used, and the old name if it is none that was renamed.
std::string new_name(const std::string& old, const std::vector<BoundParameter>& bound) {
    const auto find = [&](const std::string& name) {
        return std::ranges::find(bound, name, [](const BoundParameter& one) { return one.parameter.name; });
    };
    const std::string owner = old.substr(0, old.rfind('.') + 1);
    const std::string key = old.substr(owner.size());
    // KRAM's learner is named as if it stood beside the base method.
    const std::string outer = owner.ends_with("base.") ? owner.substr(0, owner.size() - 5) : owner;
    if (find(outer + "learner." + key) != bound.end()) return outer + "learner." + key;

    const bool of_forest = key == "trees" || key == "min_leaf";
    const auto augmenters = find(owner + "augmenters");
    if (augmenters == bound.end() || !(of_forest || key == "rounds" || key == "rate" || key == "leaves"))
        return old;
    const auto& names = std::get<std::vector<std::string>>(augmenters->value);
    const auto used = std::ranges::find(names, of_forest ? "forest" : "boost");
    return used == names.end() ? "" : fmt::format("{}augmenters.{}.{}", owner, used - names.begin() + 1, key);
}

}  // namespace

std::vector<Assignment> renamed_settings(const MethodEntry& entry, std::vector<Assignment> stored) {
    ParameterBinder binder(stored);
    static_cast<void>(bind_decisions(binder, entry.make(binder)));
    for (Assignment& one : stored) {
        if (std::ranges::count(binder.unused(), one.name, &Assignment::name) > 0)
            one.name = new_name(one.name, binder.bound());
    }
    std::erase_if(stored, [](const Assignment& one) { return one.name.empty(); });
    return stored;
}

Warnings read_old_warnings(ArchiveReader& archive) {
    Warnings warnings;
    for (std::string& sentence : read_texts(archive))
        warnings.push_back({.kind = "method", .text = std::move(sentence)});
    return warnings;
}

void load_old_model(const Method& method, ArchiveReader& archive, std::size_t format, const Shape& shape,
                    TrainedModel& trained) {
    if (format < 3) {
        // The method's version stood with its settings alone, and nothing followed the model.
        ArchiveWriter version;
        version.write_size(archive.version());
        const std::string bytes = version.bytes() + std::string(archive.rest());
        ArchiveReader versioned(bytes);
        trained.model = method.load(versioned, shape);
        archive = ArchiveReader(archive.rest().substr(archive.rest().size() - versioned.rest().size()));
        return;
    }
    trained.model = method.load(archive, shape);
    if (archive.read_size() == 0) return;
    // The weights for balanced accuracy were the first part of the decider.
    if (std::vector<double> weights = archive.read_vector<double>(); !weights.empty()) {
        trained.model = std::make_shared<BalancedModel>(trained.model, std::move(weights));
        trained.settings = trained.settings.with({"balanced", "true"});
    }
    trained.decider = Decider::load(archive, shape);
}

std::unique_ptr<const Model> load_old_state(const MethodEntry& entry, const Method& method,
                                            ArchiveReader& archive, const Shape& shape) {
    const std::size_t version = archive.version();
    if (entry.name == "BR-forest" && version == 1)
        return std::make_unique<OldTrees>(archive, shape, TreeOutput::shares);
    if (entry.name == "BR-boost" && version == 1)
        return std::make_unique<OldTrees>(archive, shape, TreeOutput::log_odds);
    if (entry.name == "Stack" && version == 1)
        return std::make_unique<OldStack>(method.load(archive, shape), archive);
    if (entry.name == "Stack" && version == 2) return method.load(archive, shape);
    if (const auto* plus = dynamic_cast<const SfamPlus*>(&method); plus != nullptr && version <= 4)
        return std::make_unique<OldSfamPlus>(plus->augmenters(), entry.name == "SFAM+joint", archive, shape);
    return nullptr;
}

bool decodes_by_itself(const Model& model) {
    return find_wrapped<OldStack>(model) != nullptr || find_wrapped<OldSfamPlus>(model) != nullptr;
}

std::optional<OldAugmenter> load_old_augmenter(const std::string& name, ArchiveReader& archive,
                                               const Shape& shape) {
    if (ArchiveReader(archive.rest()).read_size() == 0) return std::nullopt;
    if (name == "forest" || name == "boost") {
        const TreeOutput output = name == "forest" ? TreeOutput::shares : TreeOutput::log_odds;
        return OldAugmenter{classifiers_of(TreeEnsemble::load(archive, shape, output), shape),
                            shape.class_counts};
    }
    // One matrix held the weights of all dimensions. It becomes one classifier, with a class for each column.
    Matrix<double> weights = archive.read_matrix<double>();
    ArchiveReader::require(name == "svm_margin" && weights.rows() == shape.features + 1 &&
                               weights.cols() > 0 && weights.cols() <= shape.score_offsets().back(),
                           "the SVM's weights");
    std::vector<ClassId> columns(weights.cols());
    std::iota(columns.begin(), columns.end(), 0);
    return OldAugmenter{{std::make_shared<LinearClassifier>(columns, std::move(weights))}, {columns.size()}};
}

}  // namespace mdcbench
