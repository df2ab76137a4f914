#include "experiments/run/plan/tuned_predictor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/numeric/random.hpp"
#include "core/support/sha256.hpp"
#include "core/support/shared_work.hpp"
#include "core/support/stopwatch.hpp"

namespace mdcbench {
namespace {

constexpr std::uint64_t tuning_seed_key = 0x74756e65;  // keeps these seeds apart from a method's own

FoldTask inner_task(const FoldTask& outer, const Split& split, std::uint64_t seed) {
    FoldTask inner = outer;
    inner.seed = seed;
    inner.fingerprint = sha256(outer.fingerprint + std::to_string(seed));
    inner.train_x = outer.train_x.select_rows(split.train);
    inner.train_y = outer.train_y.select_rows(split.train);
    inner.train_groups = select_groups(outer.train_groups, split.train);
    inner.test_x = outer.train_x.select_rows(split.test);
    return inner;
}

class TunedPredictor final : public Predictor {
public:
    TunedPredictor(std::vector<TuningCandidate> candidates, const Tuning& tuning, bool stratified)
        : candidates_(std::move(candidates)), tuning_(tuning), stratified_(stratified) {
        std::string identities;
        for (const TuningCandidate& candidate : candidates_) {
            identities += sha256(candidate.predictor->identity({}, 0));
            for (const Setting& setting : candidate.settings) identities += setting.name + '\n';
        }
        identity_ = fmt::format("tuned {} {} {} {}", tuning.folds, tuning.metric->key, stratified,
                                sha256(identities));
    }

    [[nodiscard]] Attempt run(const FoldTask& task, const UnitTools& tools) const override {
        const Stopwatch clock;
        std::set<std::string> warnings;
        const TuningCandidate& best = candidates_[choose(task, tools, warnings)];
        const double search_seconds = clock.seconds();
        Attempt attempt = best.predictor->run(task, tools);
        attempt.seconds.fit += search_seconds;
        attempt.chosen = best.settings;
        for (const std::string& warning : warnings) attempt.warnings.push_back("while tuning: " + warning);
        return attempt;
    }

    [[nodiscard]] std::string identity(const std::string& dataset, std::size_t fold) const override {
        return identity_ + candidates_[0].predictor->identity(dataset, fold);
    }

    [[nodiscard]] std::size_t neighbours() const override {
        std::size_t most = 0;
        for (const TuningCandidate& candidate : candidates_)
            most = std::max(most, candidate.predictor->neighbours());
        return most;
    }

private:
    /// As many inner folds as the rows or groups allow; none if that is fewer than two.
    [[nodiscard]] std::vector<Split> inner_splits(const FoldTask& task, std::uint64_t seed) const {
        const std::set<std::size_t> groups(task.train_groups.begin(), task.train_groups.end());
        const std::size_t folds =
            std::min(tuning_.folds, groups.empty() ? task.train_y.rows() : groups.size());
        if (folds < 2) return {};
        return make_folds(task.train_y, {.folds = folds, .seed = seed, .stratified = stratified_},
                          task.train_groups);
    }

    std::size_t choose(const FoldTask& task, const UnitTools& tools, std::set<std::string>& warnings) const {
        const std::uint64_t seed = derive_seed(task.seed, tuning_seed_key);
        const std::vector<Split> splits = inner_splits(task, seed);
        const double sign = tuning_.metric->better == Better::higher ? 1 : -1;
        // Whether a metric is defined depends on the true classes alone, so sums rank as means do.
        std::vector<double> sums(candidates_.size());
        bool measured = false;
        for (std::size_t fold = 0; fold < splits.size(); ++fold) {
            const FoldTask inner = inner_task(task, splits[fold], derive_seed(seed, fold));
            const Targets truth = task.train_y.select_rows(splits[fold].test);
            const UnitTools inner_tools{.shared = std::make_shared<SharedWork>(), .log = tools.log};
            for (std::size_t i = 0; i < candidates_.size(); ++i) {
                const Attempt attempt = candidates_[i].predictor->run(inner, inner_tools);
                warnings.insert(attempt.warnings.begin(), attempt.warnings.end());
                if (const std::optional<double> value = measure(*tuning_.metric, truth, attempt.prediction)) {
                    sums[i] += sign * *value;
                    measured = true;
                }
            }
        }
        if (!measured)
            warnings.insert("the training rows are too few to choose by; the first values are used");
        return static_cast<std::size_t>(std::max_element(sums.begin(), sums.end()) - sums.begin());
    }

    std::vector<TuningCandidate> candidates_;
    Tuning tuning_;
    bool stratified_;
    std::string identity_;
};

}  // namespace

std::unique_ptr<const Predictor> tuned_predictor(std::vector<TuningCandidate> candidates,
                                                 const Tuning& tuning, bool stratified) {
    return std::make_unique<TunedPredictor>(std::move(candidates), tuning, stratified);
}

}  // namespace mdcbench
