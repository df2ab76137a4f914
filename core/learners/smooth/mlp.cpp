// A small neural network over squashed features (see Squashing and NetworkLayout). It minimises the summed
// log loss of all dimensions by Adam with weight decay (Loshchilov and Hutter, 2019) and dropout, and
// predicts by a moving average of its weights. It stops early, and the parts' probabilities are averaged.

#include <algorithm>
#include <cmath>

#include "core/learners/all_targets.hpp"
#include "core/learners/early_stopping.hpp"
#include "core/learners/smooth/network.hpp"
#include "core/learners/smooth/squashing.hpp"
#include "core/numeric/softmax.hpp"
#include "core/support/limits.hpp"
#include "core/support/parallel.hpp"
#include "core/table/splitter.hpp"
#include "core/table/weights.hpp"

namespace mdcbench {
namespace {

struct MlpOptions {
    std::size_t width = 128;
    std::size_t epochs = 100;
    EarlyStopping stopping{.patience = 8};
};

using Weights = AlignedVector<float>;

/// Calls visit(place in `rows`, its L probabilities) for each row.
template <typename Visit>
void for_probabilities(NetworkPass& pass, std::span<const float> weights, const Features& x,
                       std::span<const std::size_t> rows, const Visit& visit) {
    constexpr std::size_t rows_at_once = 240;
    for (std::size_t first = 0; first < rows.size(); first += rows_at_once) {
        const std::size_t count = std::min(rows_at_once, rows.size() - first);
        pass.forward(weights, x, rows.subspan(first, count));
        for (std::size_t i = 0; i < count; ++i) visit(first + i, pass.probabilities(i));
    }
}

/// The network without one part of the rows.
class Trainer {
public:
    Trainer(const NetworkLayout& layout, const ClassColumns& columns, const Targets& y, Split split,
            std::uint64_t seed)
        : columns_(columns),
          y_(y),
          split_(std::move(split)),
          random_(seed),
          pass_(layout, columns),
          weights_(layout.size()),
          gradients_(weights_),
          means_(weights_),
          squares_(weights_),
          averages_(weights_) {
        for (std::size_t layer = 0; layer < NetworkLayout::layers; ++layer) {
            const double bound = 1 / std::sqrt(static_cast<double>(layout.inputs(layer) + 1));
            for (std::size_t at = layout.first(layer); at < layout.first(layer + 1); ++at) {
                if ((at - layout.first(layer)) % layout.stride(layer) < layout.outputs(layer))
                    weights_[at] = static_cast<float>(bound * (2 * random_.uniform() - 1));
            }
        }
        // It starts from the class shares.
        const std::span<float> biases =
            std::span(weights_).subspan(layout.biases(NetworkLayout::layers - 1), columns.size());
        std::ranges::fill(biases, 0.5F);
        for (const std::size_t i : split_.train) {
            for (std::size_t j = 0; j < y.dimensions(); ++j)
                biases[columns.column(j, y(i, j))] += static_cast<float>(y.weight(i));
        }
        const auto total = static_cast<float>(total_weight(y, split_.train));
        for (float& bias : biases) bias = std::log(bias / total);
    }

    void train_epoch(const Features& x) {
        constexpr float rate = 0.004F;
        constexpr float dropout = 0.1F;
        constexpr float decay = 0.1F;
        constexpr float averaged_epochs = 2;
        const std::size_t rows = split_.train.size();
        const std::size_t batch = std::clamp<std::size_t>(rows / 16, 16, 240);
        const std::size_t batches = (rows + batch - 1) / batch;
        random_.shuffle<std::size_t>(split_.train);
        for (std::size_t b = 0; b < batches; ++b) {
            stop_point();
            const std::size_t first = b * rows / batches;
            pass_.forward(weights_, x,
                          std::span(split_.train).subspan(first, (b + 1) * rows / batches - first), &random_,
                          dropout);
            pass_.backward(weights_, y_, gradients_);
            // Each moving average starts as a plain mean, so none needs a correction.
            const float even = 1 / ++steps_;
            kernels().adam({weights_.data(), gradients_.data(), means_.data(), squares_.data(),
                            averages_.data(), weights_.size()},
                           {.rate = rate,
                            .mean_share = std::max(even, 0.1F),
                            .square_share = std::max(even, 0.02F),
                            .average_share = std::max(std::min(4 * even, 1.0F),
                                                      1 / (averaged_epochs * static_cast<float>(batches))),
                            .decay = rate * decay});
        }
    }

    /// Writes the probabilities of the rows that it lacks, and returns their loss.
    double validate(const Features& x, std::span<const std::vector<double>> evidence,
                    Matrix<double>& probabilities) {
        double loss = 0;
        for_probabilities(pass_, averages_, x, split_.test, [&](std::size_t at, std::span<const float> p) {
            const std::size_t i = split_.test[at];
            std::ranges::copy(p, probabilities.row(i).begin());
            for (std::size_t j = 0; j < y_.dimensions(); ++j)
                loss += evidence[j][i] * bounded_log_loss(p[columns_.column(j, y_(i, j))]);
        });
        return loss;
    }

    [[nodiscard]] const Weights& averages() const { return averages_; }

private:
    const ClassColumns& columns_;
    const Targets& y_;
    Split split_;
    Random random_;
    NetworkPass pass_;
    Weights weights_;
    Weights gradients_;
    Weights means_;
    Weights squares_;
    Weights averages_;
    float steps_ = 0;
};

class Networks final : public TargetsFit {
public:
    Networks(ClassColumns columns, Squashing squashing, const NetworkLayout& layout, Matrix<float> weights)
        : TargetsFit(std::move(columns)),
          squashing_(std::move(squashing)),
          layout_(layout),
          weights_(std::move(weights)) {}

    static std::shared_ptr<const TargetsFit> load(ArchiveReader& archive, const Shape& shape,
                                                  std::size_t width) {
        ClassColumns columns = ClassColumns::load(archive, shape);
        Squashing squashing = Squashing::load(archive, shape.features);
        const NetworkLayout layout(shape.features, width, columns.size());
        Matrix<float> weights = archive.read_matrix<float>();
        ArchiveReader::require(
            weights.rows() > 0 && weights.cols() == layout.size() &&
                std::ranges::all_of(weights.values(), [](float w) { return std::abs(w) < 1e6F; }),
            "a network's weights");
        return std::make_shared<Networks>(std::move(columns), std::move(squashing), layout,
                                          std::move(weights));
    }

    void save(ArchiveWriter& archive) const override {
        columns().save(archive);
        squashing_.save(archive);
        archive.write_matrix(weights_);
    }

    [[nodiscard]] Matrix<double> probabilities(const Features& x) const override {
        return by_chunks(x, [&](const Features& some) {
            const Features inputs = squashing_.apply(some);
            const std::vector<std::size_t> rows = all_rows(some.rows());
            Matrix<double> sums(rows.size(), columns().size());
            NetworkPass pass(layout_, columns());
            for (std::size_t part = 0; part < weights_.rows(); ++part) {
                for_probabilities(pass, weights_.row(part), inputs, rows,
                                  [&](std::size_t i, std::span<const float> p) {
                                      for (std::size_t c = 0; c < p.size(); ++c) sums(i, c) += p[c];
                                  });
            }
            return columns().normalised(std::move(sums));
        });
    }

private:
    Squashing squashing_;
    NetworkLayout layout_;
    Matrix<float> weights_;  // a row for each part
};

WithOutOfFold<TargetsFit> fit_networks(const Features& given, const Targets& y, const MlpOptions& options,
                                       std::uint64_t seed) {
    const ClassColumns columns(y);
    const Squashing squashing(given, y.weights());
    const Features x = squashing.apply(given);
    const NetworkLayout layout(x.cols(), options.width, columns.size());
    const std::vector<Split> splits = validation_splits(y, seed, options.stopping.parts);
    require_memory(6 * static_cast<double>(splits.size() * layout.size() * sizeof(float)),
                   "a network over these features");
    std::vector<Trainer> parts;
    parts.reserve(splits.size());
    for (const Split& split : splits)
        parts.emplace_back(layout, columns, y, split, derive_seed(seed, parts.size()));

    std::vector<std::vector<double>> evidence(y.dimensions());
    for (std::size_t j = 0; j < evidence.size(); ++j) evidence[j] = evidence_of_rows(y, j);
    Matrix<float> best(parts.size(), layout.size());
    Matrix<double> latest(x.rows(), columns.size());
    Matrix<double> out_of_fold;
    step_together(
        parts.size(), options.epochs, options.stopping.patience,
        [&](std::size_t p, std::size_t /*epoch*/) {
            parts[p].train_epoch(x);
            return parts[p].validate(x, evidence, latest);
        },
        [&] {
            out_of_fold = latest;
            for (std::size_t p = 0; p < parts.size(); ++p)
                std::ranges::copy(parts[p].averages(), best.row(p).begin());
        });
    return {std::make_shared<Networks>(columns, squashing, layout, std::move(best)),
            std::make_shared<Matrix<double>>(columns.normalised(std::move(out_of_fold)))};
}

SharedLearner build_mlp_learner(ParameterBinder& bind) {
    MlpOptions options;
    bind.reduce_text();
    bind.integer("width", options.width, Range::between(1, 4096), "units in each of the two hidden layers");
    bind.integer("epochs", options.epochs, Range::at_least(1), "most passes over the rows");
    bind.integer("patience", options.stopping.patience, Range::at_least(1),
                 "stop this many epochs after the best validation loss");
    bind_parts(bind, options.stopping);
    return make_targets_learner(
        {.description = "a neural network",
         .fit = [options](const Features& x, const Targets& y, bool /*out_of_fold*/,
                          Context& context) { return fit_networks(x, y, options, context.seed()); },
         .load = [options](ArchiveReader& archive,
                           const Shape& shape) { return Networks::load(archive, shape, options.width); }});
}

}  // namespace

LearnerEntry mlp_learner_entry() {
    return {"mlp", "A small neural network whose hidden layers serve all targets.", build_mlp_learner};
}

}  // namespace mdcbench
