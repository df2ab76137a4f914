#include "baselines/simple/knn.hpp"

#include <algorithm>

#include "baselines/parts/neighbour_counts.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/shared_neighbours.hpp"
#include "core/sfam/augmenter_choice.hpp"

namespace mdcbench {
namespace {

class KnnModel final : public Model {
public:
    KnnModel(TrainingRows training, std::size_t k)
        : Model(training.shape()),
          training_(std::move(training)),
          columns_(training_.y),
          k_(std::min(k, training_.y.rows())) {}

    void save(ArchiveWriter& archive) const override { training_.save(archive); }

    [[nodiscard]] Explanation explain() const override {
        return {.summary = "Predicts each dimension's most frequent class among the " + std::to_string(k_) +
                           " nearest of its " + std::to_string(training_.y.rows()) +
                           " training rows; every feature counts alike."};
    }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& context) const override {
        Matrix<double> shares =
            neighbour_counts(*query_neighbours(training_.index, x, k_, context), training_.y, columns_);
        for (double& share : shares.values()) share /= static_cast<double>(k_);
        return columns_.decode(shares, ScoreKind::share);
    }

    TrainingRows training_;
    ClassColumns columns_;
    std::size_t k_;
};

class Knn final : public Method {
public:
    explicit Knn(const KnnOptions& options) : options_(options) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        return std::make_unique<KnnModel>(TrainingRows::load(archive, shape), options_.k);
    }

    [[nodiscard]] std::size_t neighbours() const override { return options_.approximate ? 0 : options_.k; }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        return std::make_unique<KnnModel>(TrainingRows{shared_index(x, options_.approximate, context), y},
                                          options_.k);
    }

    KnnOptions options_;
};

std::unique_ptr<const Method> build_knn(ParameterBinder& bind) {
    KnnOptions options;
    bind.integer("k", options.k, Range::at_least(1), "nearest training rows that vote");
    bind_search(bind, options.approximate);
    return make_knn(options);
}

}  // namespace

std::unique_ptr<const Method> make_knn(const KnnOptions& options) {
    return std::make_unique<Knn>(options);
}

MethodEntry knn_entry() {
    return {.name = "KNN",
            .help = "The most frequent class of each dimension among the nearest training rows.",
            .scores = ScoreKind::share,
            .splits_by_target = true,
            .build = build_knn};
}

}  // namespace mdcbench
