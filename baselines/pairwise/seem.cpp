#include "baselines/pairwise/seem.hpp"

#include <algorithm>

#include "baselines/parts/neighbour_counts.hpp"
#include "baselines/transformation/br.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/shared_neighbours.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

/// All that it takes to turn rows into stacked features.
struct FirstLevel {
    TrainingRows training;
    TrackRecord record;
    JointClassifiers pairs;
    /// What a count of neighbours is divided by. A model of version 1 learned from shares.
    double divisor = 1;
    ClassColumns columns{training.y};

    [[nodiscard]] std::size_t stacked_width(std::size_t j) const {
        return (columns.dimensions() - 1) * columns.count(j);
    }

    /// n x stacked_width(j), for the rows that have these opinions and neighbours.
    [[nodiscard]] Features stacked(std::size_t j, const Opinions& opinions,
                                   const NeighbourLists& neighbours) const {
        const std::size_t classes = columns.count(j);
        Matrix<double> z(neighbours.rows(), stacked_width(j));
        std::vector<std::uint32_t> right(columns.dimensions() - 1);
        for (std::size_t i = 0; i < z.rows(); ++i) {
            record.count_right(neighbours.row(i), j, right);
            for (std::size_t o = 0; o < right.size(); ++o) {
                const std::size_t column = columns.column(j, opinions(j * right.size() + o, i));
                stack_opinion(column - columns.first(j), right[o] / divisor,
                              z.row(i).subspan(o * classes, classes));
            }
        }
        return Features(std::move(z));
    }
};

class SeemModel final : public Model {
public:
    SeemModel(FirstLevel first, JointClassifiers second, const PairwiseOptions& options)
        : Model(first.training.shape()),
          first_(std::move(first)),
          second_(std::move(second)),
          learner_(options.learner),
          k_(std::min(options.k, first_.training.y.rows() - 1)) {}

    void save(ArchiveWriter& archive) const override {
        first_.training.save(archive);
        first_.record.save(archive);
        save_each(archive, first_.pairs);
        save_each(archive, second_);
        archive.write_number(first_.divisor);
    }

    [[nodiscard]] Explanation explain() const override {
        return explain_joint(
            first_.pairs, *learner_, shape(),
            {"Each pair of dimensions gives opinions by " + learner_->traits().description +
                 ", which a second level weighs by their accuracy on the nearest training rows",
             "the weights are the pairs' means"});
    }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& context) const override {
        Opinions opinions(second_.size(), x.rows());
        opinions.ask(first_.pairs, *learner_, x, context);
        const auto neighbours = query_neighbours(first_.training.index, x, k_, context);
        Prediction prediction = blank_prediction(x.rows(), shape(), learner_->traits().scores);
        parallel_for(second_.size(), [&](std::size_t j) {
            const Matrix<double> scores =
                second_[j].classifier->scores(first_.stacked(j, opinions, *neighbours), {});
            second_[j].decode_all(scores, shape(), prediction);
        });
        return prediction;
    }

    FirstLevel first_;
    JointClassifiers second_;
    SharedLearner learner_;
    std::size_t k_;
};

class Seem final : public Method {
public:
    explicit Seem(PairwiseOptions options) : options_(std::move(options)) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        if (shape.dimensions() == 1) return make_br(options_.learner)->load(archive, shape);
        TrainingRows training = TrainingRows::load(archive, shape);
        TrackRecord record = TrackRecord::load(archive, training.y.rows(), shape.dimensions());
        FirstLevel first{std::move(training), std::move(record),
                         load_pairs(archive, *options_.learner, shape,
                                    [&](const DimensionSet& /*pair*/) { return shape.features; })};
        JointClassifiers second;
        for (std::size_t j = 0; j < shape.dimensions(); ++j) {
            load_next(archive, *options_.learner, shape, first.stacked_width(j), second);
            ArchiveReader::require(second.back().joint.dimensions == DimensionSet{j}, "the second level");
        }
        const std::size_t k = std::min(options_.k, first.training.y.rows() - 1);
        first.divisor =
            archive.version() >= 2 ? archive.read_number() : std::max(1.0, static_cast<double>(k));
        ArchiveReader::require(first.divisor >= 1, "the scale of the second level");
        return std::make_unique<SeemModel>(std::move(first), std::move(second), options_);
    }

    [[nodiscard]] std::size_t neighbours() const override { return options_.k; }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        const std::size_t q = y.dimensions();
        if (q == 1) return make_br(options_.learner)->fit(x, y, context);
        require_memory_for_pairs(y, x.cols());
        Opinions opinions(q, y.rows());
        JointClassifiers pairs = learn_pairs(*options_.learner, x, y, all_pairs(q), context, opinions);
        FirstLevel first{{NeighbourIndex(x), y}, TrackRecord(opinions, y), std::move(pairs)};

        const auto neighbours = training_neighbours(x, options_.k, context);
        JointClassifiers second(q);
        parallel_for(q, [&](std::size_t j) {
            const Features stacked = first.stacked(j, opinions, *neighbours);
            second[j] = learn_joint(*options_.learner, stacked, y, {plain_labels(y, j)}, context).front();
        });
        return std::make_unique<SeemModel>(std::move(first), std::move(second), options_);
    }

    PairwiseOptions options_;
};

std::unique_ptr<const Method> build_seem(ParameterBinder& bind) {
    return make_seem(bind_pairwise(bind));
}

}  // namespace

void stack_opinion(std::size_t named, double weight, std::span<double> features) {
    for (std::size_t a = 0; a < features.size(); ++a) features[a] = a == named ? weight : -weight;
}

std::unique_ptr<const Method> make_seem(const PairwiseOptions& options) {
    return std::make_unique<Seem>(options);
}

MethodEntry seem_entry() {
    return {.name = "SEEM",
            .help = "Stacked dependency exploitation: pairwise classifiers, stacked by their local accuracy.",
            .version = 2,
            .scores = ScoreKind::decision,
            .build = build_seem};
}

}  // namespace mdcbench
