#include "baselines/pairwise/mdknn.hpp"

#include <algorithm>
#include <numeric>

#include "baselines/parts/neighbour_counts.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/shared_neighbours.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

std::size_t pair_width(const DimensionSet& pair, const ClassColumns& columns) {
    std::size_t width = 0;
    for (const std::size_t j : pair) width += columns.count(j);
    return width;
}

/// The columns of `counts` that belong to the pair's dimensions.
Features pair_counts(const Matrix<double>& counts, const DimensionSet& pair, const ClassColumns& columns) {
    Matrix<double> inputs(counts.rows(), pair_width(pair, columns));
    auto to = inputs.values().begin();
    for (std::size_t i = 0; i < counts.rows(); ++i) {
        for (const std::size_t j : pair) to = std::copy_n(&counts(i, columns.first(j)), columns.count(j), to);
    }
    return Features(std::move(inputs));
}

class MdknnModel final : public Model {
public:
    MdknnModel(TrainingRows training, TrackRecord record, JointClassifiers pairs,
               const PairwiseOptions& options)
        : Model(Shape::of(training.x, training.y)),
          training_(std::move(training)),
          columns_(training_.y),
          record_(std::move(record)),
          pairs_(std::move(pairs)),
          kind_(options.learner->traits().scores),
          k_(std::min(options.k, training_.x.rows() - 1)),
          right_overall_(shape().dimensions(), opinions_per_dimension(shape().dimensions())) {
        std::vector<std::uint32_t> all(training_.x.rows());
        std::iota(all.begin(), all.end(), 0U);
        for (std::size_t j = 0; j < shape().dimensions(); ++j)
            record_.count_right(all, j, right_overall_.row(j));
    }

    void save(ArchiveWriter& archive) const override {
        training_.save(archive);
        record_.save(archive);
        save_each(archive, pairs_);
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
        Prediction prediction = blank_prediction(x.rows(), shape(), kind_);
        parallel_for(pairs_.size(), [&](std::size_t p) {
            const DimensionSet& pair = pairs_[p].joint.dimensions;
            const Matrix<double> scores =
                pairs_[p].classifier->scores(pair_counts(counts, pair, columns_), {});
            for (std::size_t at = 0; at < pair.size(); ++at) {
                const std::size_t j = pair[at];
                const std::size_t opinion = opinion_number(pair, at, chosen.cols());
                for (std::size_t i = 0; i < x.rows(); ++i) {
                    if (chosen(i, j) == opinion) pairs_[p].decode(scores, i, at, offsets, prediction);
                }
            }
        });
        return prediction;
    }

    TrainingRows training_;
    ClassColumns columns_;
    TrackRecord record_;
    JointClassifiers pairs_;
    ScoreKind kind_;
    std::size_t k_;
    Matrix<std::uint32_t> right_overall_;  // q x opinions per dimension
};

class Mdknn final : public Method {
public:
    explicit Mdknn(PairwiseOptions options) : options_(std::move(options)) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        const TrainingRows training = TrainingRows::load(archive, shape);
        TrackRecord record = TrackRecord::load(archive, training.x.rows(), shape.dimensions());
        const ClassColumns columns(training.y);
        const auto width = [&](const DimensionSet& pair) { return pair_width(pair, columns); };
        return std::make_unique<MdknnModel>(training, std::move(record),
                                            load_pairs(archive, *options_.learner, shape, width), options_);
    }

    [[nodiscard]] std::size_t neighbours() const override { return options_.k; }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        const ClassColumns columns(y);
        require_memory_for_pairs(y, 2 * columns.size() / y.dimensions());
        const Matrix<double> counts =
            neighbour_counts(*training_neighbours(x, options_.k, context), y, columns);
        const std::vector<DimensionSet> sets = all_pairs(y.dimensions());
        JointClassifiers pairs(sets.size());
        Opinions opinions(y.dimensions(), y.rows());
        parallel_for(sets.size(), [&](std::size_t p) {
            const Features inputs = pair_counts(counts, sets[p], columns);
            pairs[p] = learn_pairs(*options_.learner, inputs, y, {&sets[p], 1}, context, opinions).front();
        });
        return std::make_unique<MdknnModel>(TrainingRows{x, y}, TrackRecord(opinions, y), std::move(pairs),
                                            options_);
    }

    PairwiseOptions options_;
};

std::unique_ptr<const Method> build_mdknn(ParameterBinder& bind) {
    return make_mdknn(bind_pairwise(bind));
}

}  // namespace

std::unique_ptr<const Method> make_mdknn(const PairwiseOptions& options) {
    return std::make_unique<Mdknn>(options);
}

MethodEntry mdknn_entry() {
    return {.name = "MDKNN",
            .help = "Pairwise classifiers on the class counts of the nearest training rows.",
            .note = "built from the method's outline, not checked against its paper or any published figure",
            .scores = ScoreKind::decision,
            .build = build_mdknn};
}

}  // namespace mdcbench
