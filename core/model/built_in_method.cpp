#include "core/model/built_in_method.hpp"

#include <algorithm>
#include <functional>

#include "core/model/old_models.hpp"
#include "core/support/lists.hpp"
#include "core/support/parallel.hpp"
#include "core/table/folds.hpp"
#include "core/table/targets.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

/// The sorted dimensions of each part.
using Partition = std::vector<std::vector<std::size_t>>;

/// The parts' predictions as one, which is empty if theirs are.
Prediction joined(std::span<const Prediction> parts, const Partition& partition, const Shape& shape) {
    const auto lacking = [](const Prediction& part) { return part.classes.cols() == 0; };
    if (std::ranges::any_of(parts, lacking)) return {};
    const std::vector<std::size_t> offsets = shape.score_offsets();
    const std::size_t rows = parts.front().classes.rows();
    const bool scored = parts.front().kind != ScoreKind::none;
    Prediction whole{{rows, shape.dimensions()}, {scored ? rows : 0, offsets.back()}, parts.front().kind};
    for (std::size_t p = 0; p < parts.size(); ++p) {
        for (std::size_t at = 0, first = 0; at < partition[p].size(); ++at) {
            const std::size_t j = partition[p][at];
            for (std::size_t i = 0; i < rows; ++i) {
                whole.classes(i, j) = parts[p].classes(i, at);
                if (scored)
                    std::copy_n(&parts[p].scores(i, first), shape.class_counts[j],
                                &whole.scores(i, offsets[j]));
            }
            first += shape.class_counts[j];
        }
    }
    return whole;
}

class PartedModel final : public Model {
public:
    PartedModel(Shape shape, Partition partition, std::vector<std::unique_ptr<const Model>> models)
        : Model(std::move(shape)), partition_(std::move(partition)), models_(std::move(models)) {}

    void save(ArchiveWriter& archive) const override {
        for (std::size_t p = 0; p < models_.size(); ++p) {
            archive.write_vector(partition_[p]);
            models_[p]->save(archive);
        }
    }

    /// The parts' feature weights. Their blocks do not span the same classes, and are left out.
    [[nodiscard]] Explanation explain() const override {
        Explanation whole;
        std::vector<double> weights;
        for (std::size_t p = 0; p < models_.size(); ++p) {
            const Explanation part = models_[p]->explain();
            if (p == 0) whole.summary = part.summary + " Each target was learnt from the rows that have it.";
            if (part.feature_weights.empty()) continue;
            for (const ClassRef& ref : part.classes)
                whole.classes.push_back({partition_[p][ref.dimension], ref.class_id});
            extend(weights, part.feature_weights.values());
        }
        whole.feature_weights =
            Matrix<double>::from_values(whole.classes.size(), shape().features, std::move(weights));
        return whole;
    }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& context) const override {
        std::vector<Prediction> parts(models_.size());
        parallel_for(parts.size(), [&](std::size_t p) { parts[p] = models_[p]->predict(x, context); });
        return joined(parts, partition_, shape());
    }

    Partition partition_;
    std::vector<std::unique_ptr<const Model>> models_;
};

/// A fit for targets with blank cells. Targets that are blank in the same rows form a part, and `method` is
/// fitted to each part on the rows that have it.
FitResult fit_by_target(const Method& method, const Features& x, const Targets& y, Context& context,
                        OutOfFold wanted) {
    Partition partition;
    std::vector<std::vector<std::size_t>> rows;
    for (std::size_t j = 0; j < y.dimensions(); ++j) {
        std::vector<std::size_t> own = rows_with_class(y, j);
        if (own.empty()) {
            throw InputError({.cause = "a target is blank in every training row",
                              .cure = "fill in more of its classes, or leave it out of the targets"});
        }
        const auto p = static_cast<std::size_t>(std::ranges::find(rows, own) - rows.begin());
        if (p == rows.size()) rows.push_back(std::move(own));
        partition.resize(rows.size());
        partition[p].push_back(j);
    }
    std::vector<std::unique_ptr<const Model>> models(rows.size());
    std::vector<Prediction> out_of_fold(rows.size());
    parallel_for(rows.size(), [&](std::size_t p) {
        FitResult part = fit_on_rows(method, x, select_dimensions(y, partition[p]), rows[p], context, wanted);
        models[p] = std::move(part.model);
        out_of_fold[p] = std::move(part.out_of_fold);
    });
    const Shape shape = Shape::of(x, y);
    return {std::make_unique<PartedModel>(shape, partition, std::move(models)),
            joined(out_of_fold, partition, shape)};
}

/// `y` with each blank cell filled with the prediction of such a fit, for a method that needs all targets at
/// once.
Targets with_blanks_predicted(const Method& method, const Features& x, const Targets& y, Context& context) {
    std::vector<std::size_t> with_blanks = all_rows(y.dimensions());
    std::erase_if(with_blanks, [&](std::size_t j) { return rows_with_class(y, j).size() == y.rows(); });
    const Matrix<ClassId> predicted =
        fit_by_target(method, x, select_dimensions(y, with_blanks), context, OutOfFold::never)
            .model->predict(x, context)
            .classes;
    Matrix<ClassId> classes = y.classes();
    for (std::size_t i = 0; i < y.rows(); ++i) {
        for (std::size_t at = 0; at < with_blanks.size(); ++at) {
            if (ClassId& cell = classes(i, with_blanks[at]); cell == no_class) cell = predicted(i, at);
        }
    }
    return {std::move(classes), y.class_counts(), y.positive(), y.metadata()};
}

/// Reads a PartedModel, and each of its parts with `load_part`.
std::unique_ptr<const Model> load_by_target(
    ArchiveReader& archive, const Shape& shape,
    const std::function<std::unique_ptr<const Model>(const Shape&)>& load_part) {
    Partition partition;
    std::vector<std::unique_ptr<const Model>> models;
    std::vector<bool> covered(shape.dimensions());
    while (std::ranges::count(covered, false) > 0) {
        Shape own{shape.features};
        for (const std::size_t j : partition.emplace_back(archive.read_vector<std::size_t>())) {
            ArchiveReader::require(j < covered.size() && !covered[j], "the targets of a part");
            covered[j] = true;
            own.class_counts.push_back(shape.class_counts[j]);
        }
        ArchiveReader::require(own.dimensions() > 0, "a part without a target");
        models.push_back(load_part(own));
    }
    return std::make_unique<PartedModel>(shape, std::move(partition), std::move(models));
}

/// No method has this version, so in its place it announces a model for each part of the targets.
constexpr std::size_t parts_follow = 0;

class VersionedModel final : public ModelWrapper {
public:
    VersionedModel(std::shared_ptr<const Model> model, std::size_t version)
        : ModelWrapper(std::move(model)), version_(version) {}

    void save(ArchiveWriter& archive) const override {
        if (dynamic_cast<const PartedModel*>(inner().get()) != nullptr) archive.write_size(parts_follow);
        archive.write_size(version_);
        inner()->save(archive);
    }

private:
    std::size_t version_;
};

class VersionedMethod final : public MethodWrapper {
public:
    VersionedMethod(const MethodEntry& entry, std::shared_ptr<const Method> method)
        : MethodWrapper(std::move(method)), entry_(entry) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        const std::size_t first = archive.read_size();
        const std::size_t saved = first == parts_follow ? archive.read_size() : first;
        ArchiveReader::require(saved >= 1 && saved <= entry_.version, "it comes from a newer mdcbench");
        const std::size_t outer = archive.version();
        archive.set_version(saved);
        bool is_old = false;  // then it is saved again as it was read
        const auto load_state = [&](const Shape& own) {
            std::unique_ptr<const Model> old = load_old_state(entry_, inner(), archive, own);
            is_old = old != nullptr;
            return is_old ? std::move(old) : inner().load(archive, own);
        };
        auto model = first == parts_follow ? load_by_target(archive, shape, load_state) : load_state(shape);
        archive.set_version(outer);
        return with_version(std::move(model), is_old ? saved : entry_.version);
    }

private:
    [[nodiscard]] FitResult do_fit_out_of_fold(const Features& x, const Targets& y, Context& context,
                                               OutOfFold wanted) const override {
        FitResult fitted;
        if (!y.has_blanks() || inner().takes_blanks()) {
            fitted = inner().fit(x, y, context, wanted);
        } else if (entry_.splits_by_target) {
            fitted = fit_by_target(inner(), x, y, context, wanted);
        } else {
            // The filled cells rest on all rows, so out-of-fold predictions must come from cross-fitting all
            // of this.
            fitted.model = inner().fit(x, with_blanks_predicted(inner(), x, y, context), context);
        }
        return {with_version(std::move(fitted.model), entry_.version), std::move(fitted.out_of_fold)};
    }

    const MethodEntry& entry_;
};

class BuiltInMethod final : public MethodWrapper {
public:
    BuiltInMethod(const MethodSettings& settings, std::shared_ptr<const Method> method)
        : MethodWrapper(std::move(method)), settings_(std::make_shared<MethodSettings>(settings)) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        return std::make_unique<BuiltInModel>(settings_, inner().load(archive, shape));
    }

private:
    [[nodiscard]] FitResult do_fit_out_of_fold(const Features& x, const Targets& y, Context& context,
                                               OutOfFold wanted) const override {
        settings_->check(Shape::of(x, y));
        FitResult fitted = inner().fit(x, y, context, wanted);
        return {std::make_unique<BuiltInModel>(settings_, std::move(fitted.model)),
                std::move(fitted.out_of_fold)};
    }

    std::shared_ptr<const MethodSettings> settings_;
};

}  // namespace

std::unique_ptr<const Method> make_built_in(const MethodSettings& settings,
                                            std::shared_ptr<const Method> method) {
    return std::make_unique<BuiltInMethod>(settings, std::move(method));
}

std::unique_ptr<const Method> make_versioned(const MethodEntry& entry, std::shared_ptr<const Method> method) {
    return std::make_unique<VersionedMethod>(entry, std::move(method));
}

std::unique_ptr<const Model> with_version(std::shared_ptr<const Model> model, std::size_t version) {
    return std::make_unique<VersionedModel>(std::move(model), version);
}

}  // namespace mdcbench
