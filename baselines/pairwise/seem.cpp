#include "baselines/pairwise/seem.hpp"

#include <algorithm>

#include "baselines/parts/neighbour_counts.hpp"
#include "baselines/transformation/br.hpp"
#include "core/numeric/shared_neighbours.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

/// All that it takes to turn rows into stacked features.
struct FirstLevel {
    TrainingRows training;
    TrackRecord record;
    std::vector<BlockClassifier> pairs;
    ClassColumns columns{training.y};

    [[nodiscard]] std::size_t stacked_width(std::size_t j) const {
        return (columns.dimensions() - 1) * columns.count(j);
    }

    /// n x stacked_width(j), for the rows that have these opinions and neighbours.
    [[nodiscard]] Features stacked(std::size_t j, const Matrix<ClassId>& opinions,
                                   const NeighbourLists& neighbours) const {
        const std::size_t classes = columns.count(j);
        const double k = std::max(1.0, static_cast<double>(neighbours.cols()));
        Matrix<double> z(neighbours.rows(), stacked_width(j));
        std::vector<std::uint32_t> right(columns.dimensions() - 1);
        for (std::size_t i = 0; i < z.rows(); ++i) {
            record.count_right(neighbours.row(i), j, right);
            for (std::size_t o = 0; o < right.size(); ++o) {
                const std::size_t column = columns.column(j, opinions(j * right.size() + o, i));
                stack_opinion(column - columns.first(j), right[o] / k,
                              z.row(i).subspan(o * classes, classes));
            }
        }
        return Features(std::move(z));
    }
};

Matrix<ClassId> opinions_on(const Features& x, std::span<const BlockClassifier> pairs, std::size_t q) {
    return gather_opinions(
        pairs, [&](const Block& /*pair*/) { return x; }, x.rows(), q);
}

class SeemModel final : public Model {
public:
    SeemModel(FirstLevel first, std::vector<BlockClassifier> second, std::size_t k)
        : Model(Shape::of(first.training.x, first.training.y)),
          first_(std::move(first)),
          second_(std::move(second)),
          k_(std::min(k, first_.training.x.rows() - 1)) {}

    void save(ArchiveWriter& archive) const override {
        first_.training.save(archive);
        first_.record.save(archive);
        for (const BlockClassifier& pair : first_.pairs) pair.save(archive);
        for (const BlockClassifier& dimension : second_) dimension.save(archive);
    }

    [[nodiscard]] Explanation explain() const override {
        return explain_blocks(first_.pairs, shape(),
                              "A logistic regression per pair of dimensions gives opinions, which a second "
                              "level weighs by their accuracy on the nearest training rows; the weights are "
                              "the pairs' means.");
    }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& context) const override {
        const Matrix<ClassId> opinions = opinions_on(x, first_.pairs, second_.size());
        const auto neighbours = query_neighbours(first_.training.x, x, k_, context);
        const std::vector<std::size_t> offsets = shape().score_offsets();
        Prediction prediction = blank_decisions(x.rows(), shape());
        parallel_for(second_.size(), [&](std::size_t j) {
            const Matrix<double> scores =
                second_[j].classifier.scores(first_.stacked(j, opinions, *neighbours));
            for (std::size_t i = 0; i < x.rows(); ++i) {
                prediction.classes(i, j) =
                    second_[j].decode(scores.row(i), 0, prediction.scores.row(i).subspan(offsets[j]));
            }
        });
        return prediction;
    }

    FirstLevel first_;
    std::vector<BlockClassifier> second_;
    std::size_t k_;
};

class Seem final : public Method {
public:
    explicit Seem(const PairwiseOptions& options) : options_(options) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        if (shape.dimensions() == 1) return make_br(options_.learner)->load(archive, shape);
        TrainingRows training = TrainingRows::load(archive, shape);
        TrackRecord record = TrackRecord::load(archive, training.x.rows(), shape.dimensions());
        FirstLevel first{std::move(training), std::move(record),
                         load_pairs(archive, shape, [&](const Block& /*pair*/) { return shape.features; })};
        std::vector<BlockClassifier> second;
        for (std::size_t j = 0; j < shape.dimensions(); ++j) {
            second.push_back(BlockClassifier::load(archive, shape, first.stacked_width(j)));
            ArchiveReader::require(second.back().joint.dimensions == Block{j}, "the second level");
        }
        return std::make_unique<SeemModel>(std::move(first), std::move(second), options_.k);
    }

    [[nodiscard]] std::size_t neighbours() const override { return options_.k; }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        const std::size_t q = y.dimensions();
        if (q == 1) return make_br(options_.learner)->fit(x, y, context);
        require_memory_for_pairs(y, x.cols());
        std::vector<BlockClassifier> pairs =
            learn_blocks(x, joint_labels_of_each(y, pair_blocks(q)), options_.learner, context);
        const Matrix<ClassId> opinions = opinions_on(x, pairs, q);
        FirstLevel first{{x, y}, TrackRecord(opinions, y), std::move(pairs)};

        const auto neighbours = training_neighbours(x, options_.k, context);
        const auto stacked = [&](const Block& single) {
            return first.stacked(single[0], opinions, *neighbours);
        };
        std::vector<BlockClassifier> second =
            learn_blocks_apart(stacked, y, single_blocks(q), options_.learner, context);
        return std::make_unique<SeemModel>(std::move(first), std::move(second), options_.k);
    }

    PairwiseOptions options_;
};

}  // namespace

void stack_opinion(std::size_t named, double accuracy, std::span<double> features) {
    for (std::size_t a = 0; a < features.size(); ++a) features[a] = a == named ? accuracy : -accuracy;
}

std::unique_ptr<const Method> make_seem(const PairwiseOptions& options) {
    return std::make_unique<Seem>(options);
}

}  // namespace mdcbench
