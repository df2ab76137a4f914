// kNN feature augmentation (Jia and Zhang, 2019): any method, given the features and, unscaled, the class
// counts among each row's k nearest training rows.

#include "core/learners/batch.hpp"
#include "core/learners/method_of.hpp"
#include "core/model/decisions.hpp"
#include "core/model/method.hpp"
#include "core/model/registry.hpp"
#include "core/numeric/linear_algebra.hpp"
#include "core/numeric/products.hpp"
#include "core/sfam/augmenter_set.hpp"
#include "core/sfam/entries.hpp"

namespace mdcbench {
namespace {

struct KramOptions {
    Augmenters counts;  ///< one
    std::shared_ptr<const Method> base;
};

struct FittedKram {
    std::size_t features;
    AugmenterSet counts;
    std::unique_ptr<const Model> base;

    static FittedKram fit(const Features& x, const Targets& y, const KramOptions& options, Context& context) {
        std::vector<Matrix<double>> blocks;
        AugmenterSet counts = AugmenterSet::fit(options.counts, x, y, context, blocks);
        return {x.cols(), std::move(counts),
                options.base->fit(with_appended(x, blocks[0], blocks[0].cols()), y, context)};
    }

    static FittedKram load(ArchiveReader& archive, const Shape& shape, const KramOptions& options) {
        AugmenterSet counts = AugmenterSet::load(options.counts, archive, shape);
        const std::size_t width = archive.read_size();
        counts.require_width(shape, width);
        return {shape.features, std::move(counts),
                options.base->load(archive, {shape.features + width, shape.class_counts})};
    }

    void save(ArchiveWriter& archive) const {
        counts.save(archive);
        archive.write_size(base->shape().features - features);
        base->save(archive);
    }

    [[nodiscard]] Prediction predict(const Features& x, Context& context) const {
        const Matrix<double> block = counts.transform(x, context)[0];
        return base->predict(with_appended(x, block, block.cols()), context);
    }

    [[nodiscard]] Explanation explain() const {
        Explanation explanation = base->explain();
        explanation.summary =
            "Adds the class counts of the nearest training rows to the features. " + explanation.summary;
        Matrix<double>& weights = explanation.feature_weights;
        if (!weights.empty()) weights = transposed(row_range(transposed(weights), 0, features));
        return explanation;
    }
};

using BaseKind = PartKind<std::unique_ptr<const Method>>;

std::vector<BaseKind> base_kinds() {
    std::vector<BaseKind> kinds;
    for (const MethodEntry& entry : registered_methods()) {
        if (entry.name == "KRAM" || entry.in_python) continue;
        const auto build = [&entry](ParameterBinder& bind) {
            bind.scores(entry.scores);
            return bind_decisions(bind, entry.make(bind));
        };
        kinds.push_back({entry.name, build, entry.help});
    }
    return kinds;
}

}  // namespace

const AugmenterSet* kram_augmenters(const Model& model) {
    const auto* found = find_wrapped<ModelOf<FittedKram>>(model);
    return found != nullptr ? &found->fitted().counts : nullptr;
}

MethodEntry kram_entry() {
    return {.name = "KRAM",
            .help = "Any method, with the class counts of the nearest training rows as further features.",
            .version = 2,
            .build = [](ParameterBinder& bind) {
                enum class Counts { discrete, continuous };
                NeighbourOptions neighbours;
                Counts counts = Counts::discrete;
                bind.integer("k", neighbours.k, Range::at_least(1), "nearest training rows");
                bind_search(bind, neighbours.approximate);
                bind.choice("counts", counts, {"discrete", "continuous"},
                            "continuous adds up to 0.5 to a count for how near its rows rank");
                bind.prefer("learner", std::string("svm"));
                const KramOptions options{
                    {counts == Counts::discrete ? knn_count(neighbours) : knn_weighted(neighbours)},
                    bind.part("base", base_kinds(),
                              {.help = "the method that gets the counts",
                               .default_kind = "BR",
                               .lifted_part = "learner"})};
                return method_of<FittedKram>(options, neighbours_of(options.counts));
            }};
}

}  // namespace mdcbench
