#include "tools/python/binding/augmented.hpp"

#include <algorithm>
#include <utility>

#include "core/io/feature_stream.hpp"
#include "core/io/frame_reader.hpp"
#include "core/model/method.hpp"
#include "core/model/reduced_method.hpp"
#include "core/model/trained_model.hpp"
#include "core/sfam/augmenter_set.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench::python {
namespace {

/// Replaces `x` by the features that they see.
const AugmenterSet& augmenters_of(const Model& whole, Features& x) {
    const Model& model = within_view(whole, x);
    for (const AugmenterSet* found : {sfam_augmenters(model), kram_augmenters(model)}) {
        if (found != nullptr) return *found;
    }
    throw InputError({.cause = "this model has no single set of augmented features",
                      .cure = "fit it again on rows that have all their targets"});
}

Features no_rows(const TrainedModel& trained) {
    return Features(SparseRows{.cols = trained.encoding.cols()});
}

class KeepingBlocks final : public MethodWrapper {
public:
    KeepingBlocks(std::shared_ptr<const Method> method, std::vector<Matrix<double>>& blocks)
        : MethodWrapper(std::move(method)), blocks_(blocks) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        return inner().load(archive, shape);
    }

private:
    /// A model does not keep its blocks, so the augmenters are fitted once more, with the same seed.
    [[nodiscard]] FitResult do_fit_out_of_fold(const Features& x, const Targets& y, Context& context,
                                               OutOfFold wanted) const override {
        FitResult fitted = inner().fit(x, y, context, wanted);
        if (blocks_.empty()) {
            Features seen = x;
            const Augmenters& augmenters = augmenters_of(*fitted.model, seen).augmenters();
            static_cast<void>(AugmenterSet::fit(augmenters, seen, y, context, blocks_));
        }
        return fitted;
    }

    std::vector<Matrix<double>>& blocks_;
};

}  // namespace

std::vector<Matrix<double>> augmented_blocks(const Pipeline& pipeline, const Frame& frame) {
    const TrainedModel& trained = TrainedModel::of(pipeline);
    FeatureStream stream(FrameReader::open(frame), trained.encoding);
    const std::optional<FeatureChunk> rows = stream.next(TableReader::all);
    publish(stream.warnings());
    Context context(trained.training.seed);
    Features x = rows ? rows->x : no_rows(trained);
    const AugmenterSet& set = augmenters_of(*trained.model, x);
    return set.transform(x, context);
}

std::vector<std::string> augmented_names(const Pipeline& pipeline) {
    const TrainedModel& trained = TrainedModel::of(pipeline);
    Features x = no_rows(trained);
    const AugmenterSet& set = augmenters_of(*trained.model, x);
    std::vector<std::string> classes;
    for (const DimensionRecord& target : trained.targets) {
        for (const std::string& name : target.classes) classes.push_back(target.name + '=' + name);
    }
    Context context;
    const std::vector<Matrix<double>> blocks = set.transform(x, context);
    const std::vector<std::string> augmenters = set.names();
    std::vector<std::string> names;
    for (std::size_t at = 0; at < blocks.size(); ++at) {
        const bool repeated = std::ranges::count(augmenters, augmenters[at]) > 1;
        const std::string block = augmenters[at] + (repeated ? "." + std::to_string(at + 1) : "") + ' ';
        for (std::size_t c = 0; c < blocks[at].cols(); ++c)
            names.push_back(block +
                            (blocks[at].cols() == classes.size() ? classes[c] : std::to_string(c + 1)));
    }
    return names;
}

std::shared_ptr<const Method> keeping_training_blocks(std::shared_ptr<const Method> method,
                                                      std::vector<Matrix<double>>& blocks) {
    return std::make_shared<KeepingBlocks>(std::move(method), blocks);
}

}  // namespace mdcbench::python
