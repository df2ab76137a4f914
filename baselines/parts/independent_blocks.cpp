#include "baselines/parts/independent_blocks.hpp"

#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

class BlocksModel final : public Model {
public:
    BlocksModel(Shape shape, std::vector<BlockClassifier> blocks, std::string summary)
        : Model(std::move(shape)), blocks_(std::move(blocks)), summary_(std::move(summary)) {}

    void save(ArchiveWriter& archive) const override {
        archive.write_size(blocks_.size());
        for (const BlockClassifier& block : blocks_) block.save(archive);
    }

    [[nodiscard]] Explanation explain() const override { return explain_blocks(blocks_, shape(), summary_); }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& /*context*/) const override {
        return predict_blocks(blocks_, x, shape());
    }

    std::vector<BlockClassifier> blocks_;
    std::string summary_;
};

class IndependentBlocks final : public Method {
public:
    IndependentBlocks(Partitioner partition, const LearnerOptions& options, std::string summary)
        : partition_(partition), options_(options), summary_(std::move(summary)) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        std::vector<BlockClassifier> blocks;
        for (std::size_t left = archive.read_count(); left > 0; --left) {
            blocks.push_back(BlockClassifier::load(archive, shape, shape.features));
        }
        require_partition(blocks, shape);
        return std::make_unique<BlocksModel>(shape, std::move(blocks), summary_);
    }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        return std::make_unique<BlocksModel>(
            Shape::of(x, y),
            learn_blocks(x, joint_labels_of_each(y, partition_(y.dimensions())), options_, context),
            summary_);
    }

    Partitioner partition_;
    LearnerOptions options_;
    std::string summary_;
};

}  // namespace

std::unique_ptr<const Method> make_independent_blocks(Partitioner partition, const LearnerOptions& options,
                                                      std::string summary) {
    return std::make_unique<IndependentBlocks>(partition, options, std::move(summary));
}

Prediction predict_blocks(std::span<const BlockClassifier> blocks, const Features& x, const Shape& shape) {
    Prediction prediction = blank_decisions(x.rows(), shape);
    const std::vector<std::size_t> offsets = shape.score_offsets();
    parallel_for(blocks.size(), [&](std::size_t b) {
        const Matrix<double> scores = blocks[b].classifier.scores(x);
        const Block& dimensions = blocks[b].joint.dimensions;
        for (std::size_t i = 0; i < x.rows(); ++i) {
            for (std::size_t at = 0; at < dimensions.size(); ++at) {
                const std::size_t j = dimensions[at];
                prediction.classes(i, j) =
                    blocks[b].decode(scores.row(i), at, prediction.scores.row(i).subspan(offsets[j]));
            }
        }
    });
    return prediction;
}

}  // namespace mdcbench
