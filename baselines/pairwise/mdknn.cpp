#include "baselines/pairwise/mdknn.hpp"

#include <algorithm>
#include <numeric>

#include "baselines/parts/neighbour_counts.hpp"
#include "core/numeric/shared_neighbours.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

std::size_t pair_width(const Block& pair, const ClassColumns& columns) {
    std::size_t width = 0;
    for (const std::size_t j : pair) width += columns.count(j);
    return width;
}

/// The columns of `counts` that belong to the pair's dimensions.
Features pair_counts(const Matrix<double>& counts, const Block& pair, const ClassColumns& columns) {
    Matrix<double> inputs(counts.rows(), pair_width(pair, columns));
    auto to = inputs.values().begin();
    for (std::size_t i = 0; i < counts.rows(); ++i) {
        for (const std::size_t j : pair) to = std::copy_n(&counts(i, columns.first(j)), columns.count(j), to);
    }
    return Features(std::move(inputs));
}

class MdknnModel final : public Model {
public:
    MdknnModel(TrainingRows training, TrackRecord record, std::vector<BlockClassifier> pairs, std::size_t k)
        : Model(Shape::of(training.x, training.y)),
          training_(std::move(training)),
          columns_(training_.y),
          record_(std::move(record)),
          pairs_(std::move(pairs)),
          k_(std::min(k, training_.x.rows() - 1)),
          right_overall_(shape().dimensions(), opinions_per_dimension(shape().dimensions())) {
        std::vector<std::uint32_t> all(training_.x.rows());
        std::iota(all.begin(), all.end(), 0U);
        for (std::size_t j = 0; j < shape().dimensions(); ++j)
            record_.count_right(all, j, right_overall_.row(j));
    }

    void save(ArchiveWriter& archive) const override {
        training_.save(archive);
        record_.save(archive);
        for (const BlockClassifier& pair : pairs_) pair.save(archive);
    }

    [[nodiscard]] Explanation explain() const override {
        return {.summary = "Counts the classes among the " + std::to_string(k_) + " nearest of its " +
                           std::to_string(training_.x.rows()) +
                           " training rows, and follows the pairwise classifier of those counts that is "
                           "right on most of them; every feature counts alike."};
    }

private:
    /// n x q: the number of the opinion that each row follows in each dimension.
    [[nodiscard]] Matrix<std::size_t> choose_opinions(const NeighbourLists& neighbours) const {
        Matrix<std::size_t> chosen(neighbours.rows(), shape().dimensions());
        std::vector<std::uint32_t> right(right_overall_.cols());
        for (std::size_t i = 0; i < chosen.rows(); ++i) {
            for (std::size_t j = 0; j < chosen.cols(); ++j) {
                record_.count_right(neighbours.row(i), j, right);
                const auto merit = [&](std::size_t o) { return std::pair(right[o], right_overall_(j, o)); };
                std::size_t best = 0;
                for (std::size_t o = 1; o < right.size(); ++o) best = merit(o) > merit(best) ? o : best;
                chosen(i, j) = j * right.size() + best;
            }
        }
        return chosen;
    }

    [[nodiscard]] Prediction do_predict(const Features& x, Context& context) const override {
        const auto neighbours = query_neighbours(training_.x, x, k_, context);
        const Matrix<double> counts = neighbour_counts(*neighbours, training_.y, columns_);
        const Matrix<std::size_t> chosen = choose_opinions(*neighbours);
        const std::vector<std::size_t> offsets = shape().score_offsets();
        Prediction prediction = blank_decisions(x.rows(), shape());
        parallel_for(pairs_.size(), [&](std::size_t p) {
            const Block& pair = pairs_[p].joint.dimensions;
            const Matrix<double> scores = pairs_[p].classifier.scores(pair_counts(counts, pair, columns_));
            for (std::size_t at = 0; at < pair.size(); ++at) {
                const std::size_t j = pair[at];
                const std::size_t opinion = opinion_number(pair, at, chosen.cols());
                for (std::size_t i = 0; i < x.rows(); ++i) {
                    if (chosen(i, j) != opinion) continue;
                    prediction.classes(i, j) =
                        pairs_[p].decode(scores.row(i), at, prediction.scores.row(i).subspan(offsets[j]));
                }
            }
        });
        return prediction;
    }

    TrainingRows training_;
    ClassColumns columns_;
    TrackRecord record_;
    std::vector<BlockClassifier> pairs_;
    std::size_t k_;
    Matrix<std::uint32_t> right_overall_;  // q x opinions per dimension
};

class Mdknn final : public Method {
public:
    explicit Mdknn(const PairwiseOptions& options) : options_(options) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        const TrainingRows training = TrainingRows::load(archive, shape);
        TrackRecord record = TrackRecord::load(archive, training.x.rows(), shape.dimensions());
        const ClassColumns columns(training.y);
        const auto width = [&](const Block& pair) { return pair_width(pair, columns); };
        return std::make_unique<MdknnModel>(training, std::move(record), load_pairs(archive, shape, width),
                                            options_.k);
    }

    [[nodiscard]] std::size_t neighbours() const override { return options_.k; }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        const ClassColumns columns(y);
        require_memory_for_pairs(y, 2 * columns.size() / y.dimensions());
        const Matrix<double> counts =
            neighbour_counts(*training_neighbours(x, options_.k, context), y, columns);
        const auto inputs = [&](const Block& pair) { return pair_counts(counts, pair, columns); };
        std::vector<BlockClassifier> pairs =
            learn_blocks_apart(inputs, y, pair_blocks(y.dimensions()), options_.learner, context);
        TrackRecord record(gather_opinions(pairs, inputs, y.rows(), y.dimensions()), y);
        return std::make_unique<MdknnModel>(TrainingRows{x, y}, std::move(record), std::move(pairs),
                                            options_.k);
    }

    PairwiseOptions options_;
};

}  // namespace

std::unique_ptr<const Method> make_mdknn(const PairwiseOptions& options) {
    return std::make_unique<Mdknn>(options);
}

}  // namespace mdcbench
