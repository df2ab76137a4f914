#include "experiments/run/plan/predictor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/shared_work.hpp"
#include "core/support/stopwatch.hpp"
#include "core/support/text.hpp"
#include "experiments/run/outside/outside_predictors.hpp"
#include "experiments/run/plan/tuned_predictor.hpp"

namespace mdcbench {
namespace {

class BuiltInPredictor final : public Predictor {
public:
    explicit BuiltInPredictor(const MethodSettings& settings)
        : settings_(settings), method_(settings.make()) {}

    [[nodiscard]] Attempt run(const FoldTask& task, const UnitTools& tools) const override {
        Context context(task.seed);
        SharedWork::attach(context, tools.shared);
        const Stopwatch clock;
        const auto own_seconds = [&] {
            return std::max(0.0, clock.seconds() - SharedWork::seconds(context).spent);
        };

        Attempt attempt;
        const std::unique_ptr<const Model> model = method_->fit(task.train_x, task.train_y, context);
        attempt.seconds.fit = own_seconds();
        attempt.prediction = model->predict(task.test_x, context);
        attempt.seconds.predict = std::max(0.0, own_seconds() - attempt.seconds.fit);
        attempt.seconds.shared = SharedWork::seconds(context).charged;
        attempt.warnings = context.warnings();
        if (tools.explain) attempt.explanation = model->explain();
        return attempt;
    }

    [[nodiscard]] std::string identity(const std::string& /*dataset*/, std::size_t /*fold*/) const override {
        std::vector<std::string> parameters = settings_.to_text();
        std::sort(parameters.begin(), parameters.end());
        return fmt::format("{} {} {}", settings_.entry().name, settings_.entry().version,
                           join(parameters, " "));
    }

    [[nodiscard]] std::size_t neighbours() const override { return method_->neighbours(); }

private:
    MethodSettings settings_;
    std::unique_ptr<const Method> method_;
};

std::unique_ptr<const Predictor> predictor_of(const MethodSource& source,
                                              const std::filesystem::path& folder) {
    if (const auto* program = std::get_if<OutsideProgram>(&source))
        return program_predictor(*program, folder);
    if (const auto* imported = std::get_if<ImportedPredictions>(&source)) {
        return imported_predictor(*imported, folder);
    }
    return std::make_unique<BuiltInPredictor>(std::get<MethodSettings>(source));
}

}  // namespace

std::unique_ptr<const Predictor> make_predictor(const MethodConfig& method,
                                                const std::filesystem::path& folder,
                                                const Protocol& protocol) {
    if (!method.tuning) return predictor_of(method.candidates[0], folder);
    std::vector<TuningCandidate> candidates;
    for (std::size_t i = 0; i < method.candidates.size(); ++i) {
        candidates.push_back({predictor_of(method.candidates[i], folder), method.points[i]});
    }
    Tuning tuning = *method.tuning;
    tuning.stratified = protocol.folds.stratified;
    return tuned_predictor(std::move(candidates), tuning);
}

}  // namespace mdcbench
