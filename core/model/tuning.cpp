#include "core/model/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/metrics/metric.hpp"
#include "core/numeric/random.hpp"
#include "core/support/shared_work.hpp"
#include "core/table/class_columns.hpp"
#include "core/table/inner_folds.hpp"
#include "core/table/targets.hpp"
#include "core/table/weights.hpp"
#include "mdcbench/error.hpp"
#include "mdcbench/methods.hpp"

namespace mdcbench {
namespace {

constexpr std::uint64_t tuning_seed_key = 0x74756e65;  // keeps these seeds apart from a method's own

class TunedMethod final : public OutOfFoldMethod {
public:
    TunedMethod(std::vector<std::shared_ptr<const Method>> candidates, const TuningOptions& tuning)
        : candidates_(std::move(candidates)), tuning_(tuning), metric_(metric_named(tuning.metric)) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& archive,
                                                    const Shape& shape) const override {
        const std::size_t choice = archive.read_size();
        ArchiveReader::require(choice < candidates_.size(), "the candidate that tuning chose");
        return std::make_unique<TunedModel>(choice, candidates_[choice]->load(archive, shape));
    }

    [[nodiscard]] std::size_t neighbours() const override {
        std::size_t most = 0;
        for (const auto& candidate : candidates_) most = std::max(most, candidate->neighbours());
        return most;
    }

    [[nodiscard]] bool takes_blanks() const override { return true; }
    [[nodiscard]] bool takes_weights() const override {
        return std::ranges::all_of(candidates_,
                                   [](const auto& candidate) { return candidate->takes_weights(); });
    }

    [[nodiscard]] FitResult do_fit_out_of_fold(const Features& x, const Targets& y, Context& context,
                                               OutOfFold wanted) const override {
        const std::size_t choice = best_on_sample(x, y, context);
        FitResult fitted = candidates_[choice]->fit(x, y, context, wanted);
        return {std::make_unique<TunedModel>(choice, std::move(fitted.model)), std::move(fitted.out_of_fold)};
    }

private:
    [[nodiscard]] Prediction trial(const Method& candidate, const InnerFold& fold, Context& context) const {
        Prediction prediction =
            checked_prediction(*candidate.fit(fold.train_x, fold.train_y, context), fold.test_x,
                               Shape::of(fold.train_x, fold.train_y), context);
        if (const auto reason = why_not(metric_, fold.train_y.is_multi_label(), prediction.kind)) {
            throw InputError(
                {.cause = fmt::format("{} {}", metric_.key, *reason), .cure = "tune by another metric"});
        }
        return prediction;
    }

    [[nodiscard]] std::size_t best_on_sample(const Features& x, const Targets& y, Context& context) const {
        if (tuning_.rows == 0 || y.rows() <= tuning_.rows) return best_candidate(x, y, context);
        Random random(derive_seed(~context.seed(), tuning_seed_key));
        const InnerFold sample(x, y, {.train = sampled_rows(all_rows(y.rows()), tuning_.rows, random)});
        return best_candidate(sample.train_x, sample.train_y, context);
    }

    /// The candidate with the best mean over the inner folds; ties go to the first.
    [[nodiscard]] std::size_t best_candidate(const Features& x, const Targets& y, Context& context) const {
        const std::uint64_t seed = derive_seed(context.seed(), tuning_seed_key);
        const std::vector<Split> splits =
            inner_splits(y, {.folds = tuning_.folds, .seed = seed, .stratified = tuning_.stratified});
        const double sign = metric_.better == Better::higher ? 1 : -1;
        // Whether a metric is defined depends on the true classes alone, so sums rank as means do.
        std::vector<double> sums(candidates_.size());
        bool measured = false;
        for (std::size_t at = 0; at < splits.size(); ++at) {
            const InnerFold fold(x, y, splits[at]);
            const auto is_all_blank = [&](std::size_t j) { return rows_with_class(fold.train_y, j).empty(); };
            if (std::ranges::any_of(all_rows(y.dimensions()), is_all_blank)) continue;
            const Targets held_out = y.select_rows(fold.rows.test);
            const std::vector<std::size_t> counted = rows_by_weight(held_out);  // metrics count rows
            const Targets truth = held_out.select_rows(counted);
            Context inner(derive_seed(seed, at));
            SharedWork::attach(inner, std::make_shared<SharedWork>());
            for (std::size_t candidate = 0; candidate < sums.size(); ++candidate) {
                if (const auto value = measure(
                        metric_, truth, select_rows(trial(*candidates_[candidate], fold, inner), counted))) {
                    sums[candidate] += sign * *value;
                    measured = true;
                }
            }
            for (const Warning& warning : warnings_of(inner)) {
                // The final fit says that once, with the counts of the user's table.
                if (warning.kind != blank_rows_unused) warn(context, warning.from("while tuning"));
            }
        }
        if (!measured) {
            warn(context, {.kind = "too_few_rows_to_tune",
                           .count = y.rows(),
                           .text = "the training rows are too few to choose by; the first values are used",
                           .source = "while tuning"});
        }
        return argmax(sums);
    }

    std::vector<std::shared_ptr<const Method>> candidates_;
    TuningOptions tuning_;
    const Metric& metric_;
};

}  // namespace

Prediction checked_prediction(const Model& model, const Features& x, const Shape& shape, Context& context) {
    Prediction prediction = model.predict(x, context);
    bool valid =
        prediction.classes.rows() == x.rows() && prediction.classes.cols() == shape.dimensions() &&
        (prediction.kind == ScoreKind::none ||
         (prediction.scores.rows() == x.rows() && prediction.scores.cols() == shape.score_offsets().back()));
    for (std::size_t i = 0; valid && i < x.rows(); ++i) {
        for (std::size_t j = 0; j < shape.dimensions(); ++j)
            valid = valid && prediction.classes(i, j) < shape.class_counts[j];
    }
    if (valid) return prediction;
    throw std::runtime_error("its prediction lacks a valid class, or the scores, for some row and target");
}

void TunedModel::save(ArchiveWriter& archive) const {
    archive.write_size(choice_);
    inner()->save(archive);
}

std::unique_ptr<const Method> make_tuned(std::vector<std::shared_ptr<const Method>> candidates,
                                         const TuningOptions& options) {
    if (options.folds < 2)
        throw InputError(
            {.key = "folds", .cause = "tuning needs rows to hold out", .cure = "give 2 or more"});
    if (candidates.empty() || std::count(candidates.begin(), candidates.end(), nullptr) > 0)
        throw InputError(
            {.cause = "there is nothing to choose from", .cure = "give at least one candidate, none null"});
    return std::make_unique<TunedMethod>(std::move(candidates), options);
}

}  // namespace mdcbench
