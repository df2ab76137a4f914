#include "experiments/run/plan/tuned_suite_method.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/support/sha256.hpp"
#include "core/support/shared_work.hpp"

namespace mdcbench {
namespace {

/// Raise it when the choices of tuning change, so that stored units are computed again.
constexpr int tuning_version = 2;

FoldTask inner_task(const FoldTask& outer, const InnerFold& fold, std::uint64_t seed) {
    FoldTask inner = outer;
    inner.seed = seed;
    inner.fingerprint = sha256(outer.fingerprint + std::to_string(seed));
    inner.train_x = fold.train_x;
    inner.train_y = fold.train_y;
    inner.test_x = fold.test_x;
    return inner;
}

class TunedSuiteMethod final : public SuiteMethod {
public:
    TunedSuiteMethod(std::vector<TuningCandidate> candidates, const Tuning& tuning)
        : candidates_(std::move(candidates)), tuning_(tuning) {
        std::string identities;
        for (const TuningCandidate& candidate : candidates_) {
            identities += sha256(candidate.method->identity({}, 0));
            for (const Setting& setting : candidate.settings) identities += setting.name + '\n';
        }
        identity_ = fmt::format("tuned-{} {} {} {} {}", tuning_version, tuning.folds, tuning.metric->key,
                                tuning.stratified, sha256(identities));
    }

    [[nodiscard]] FoldPrediction run(const FoldTask& task, const UnitTools& tools) const override {
        const CpuStopwatch clock(traits().timed_scope());
        Context context(task.seed);
        const auto trial = [&](std::size_t candidate, const InnerFold& fold, Context& inner) {
            FoldPrediction result = candidates_[candidate].method->run(
                inner_task(task, fold, inner.seed()), {.shared = SharedWork::of(inner), .log = tools.log});
            for (std::string& warning : result.warnings) inner.warn(std::move(warning));
            return std::move(result.prediction);
        };
        const TuningCandidate& best = candidates_[best_candidate(
            task.train_x, task.train_y, candidates_.size(), tuning_, trial, context)];
        const double search_seconds = clock.seconds();
        FoldPrediction result = best.method->run(task, tools);
        result.seconds.fit += search_seconds;
        result.chosen = best.settings;
        for (std::string& warning : context.warnings()) result.warnings.push_back(std::move(warning));
        return result;
    }

    [[nodiscard]] std::string identity(const std::string& dataset, std::size_t fold) const override {
        return identity_ + candidates_[0].method->identity(dataset, fold);
    }

    [[nodiscard]] MethodTraits traits() const override { return candidates_[0].method->traits(); }

    [[nodiscard]] std::size_t neighbours() const override {
        std::size_t most = 0;
        for (const TuningCandidate& candidate : candidates_)
            most = std::max(most, candidate.method->neighbours());
        return most;
    }

private:
    std::vector<TuningCandidate> candidates_;
    Tuning tuning_;
    std::string identity_;
};

}  // namespace

std::unique_ptr<const SuiteMethod> tuned_suite_method(std::vector<TuningCandidate> candidates,
                                                      const Tuning& tuning) {
    return std::make_unique<TunedSuiteMethod>(std::move(candidates), tuning);
}

}  // namespace mdcbench
