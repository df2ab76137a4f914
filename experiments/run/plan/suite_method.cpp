#include "experiments/run/plan/suite_method.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "core/model/tuning.hpp"
#include "core/support/cpu_clock.hpp"
#include "core/support/sha256.hpp"
#include "core/support/shared_work.hpp"
#include "core/support/text.hpp"
#include "experiments/run/outside/outside_methods.hpp"

namespace mdcbench {
namespace {

SuiteMethod own_suite_method(const OwnCandidate& own) {
    const std::string parameters = own.with_parameters ? parameters_json(own.parameters) : "";
    SuiteMethod method = in_process(own.with_parameters ? own.with_parameters(parameters) : own.method,
                                    fmt::format("own {}\n{}{}", own.name, own.version, parameters));
    method.reusable = !own.version.empty();
    method.alone = own.alone;
    method.code = {own.files, own.packages};
    return method;
}

SuiteMethod suite_method_of(const MethodSource& source, const std::filesystem::path& folder) {
    if (const auto* program = std::get_if<OutsideProgram>(&source))
        return (program->python.empty() ? program_suite_method : python_suite_method)(*program, folder);
    if (const auto* imported = std::get_if<ImportedPredictions>(&source))
        return imported_suite_method(*imported, folder);
    if (const auto* own = std::get_if<OwnCandidate>(&source)) return own_suite_method(*own);
    const auto& settings = std::get<MethodSettings>(source);
    return settings.python() ? connected_suite_method(settings)
                             : in_process(settings.make(), settings.identity());
}

/// Python, R, MATLAB, Julia and most loggers use this word, but for Java's WARN.
bool has_warning(const std::filesystem::path& log) {
    std::ifstream file(log);
    for (std::string line; std::getline(file, line);) {
        if (lower_case(line).find("warning") != std::string::npos || line.find("WARN") != std::string::npos)
            return true;
    }
    return false;
}

SuiteMethod tuned(const std::vector<SuiteMethod>& candidates,
                  const std::vector<std::vector<Setting>>& choices, const TuningOptions& options) {
    SuiteMethod method = candidates.front();
    method.choices = choices;
    std::string search = fmt::format("{} {} {}\n", options.folds, options.metric, options.stratified);
    if (options.rows > 0) search += fmt::format("on {} rows\n", options.rows);
    for (const Setting& setting : choices.front()) search += setting.name + '\n';
    for (const SuiteMethod& candidate : candidates) {
        search += sha256(candidate.identity);
        method.neighbours = std::max(method.neighbours, candidate.neighbours);
        method.reusable = method.reusable && candidate.reusable;
        method.alone = method.alone || candidate.alone;
        method.logs = method.logs || candidate.logs;
        method.code.add(candidate.code);
        method.takes_weights = method.takes_weights && candidate.takes_weights;
    }
    method.identity = fmt::format("tuned {} {}", sha256(search), method.identity);
    method.for_unit = [candidates, options](RunningUnit& unit) {
        return make_tuned(mapped(candidates, [&](const SuiteMethod& one) { return one.for_unit(unit); }),
                          options);
    };
    return method;
}

}  // namespace

SuiteMethod in_process(const std::shared_ptr<const Method>& method, const std::string& identity) {
    return {.for_unit = [method](RunningUnit& /*unit*/) { return method; },
            .identity = identity,
            .neighbours = method->neighbours(),
            .takes_weights = method->takes_weights()};
}

std::optional<SuiteMethod> make_suite_method(const MethodConfig& method, const std::filesystem::path& folder,
                                             const Protocol& protocol) {
    if (std::holds_alternative<QuotedColumn>(method.candidates.front())) return std::nullopt;
    const std::vector<SuiteMethod> candidates = mapped(
        method.candidates, [&](const MethodSource& source) { return suite_method_of(source, folder); });
    if (!method.tuning) return candidates.front();
    TuningOptions options = *method.tuning;
    options.stratified = protocol.folds.stratified;
    return tuned(candidates, method.points, options);
}

FoldPrediction fit_and_predict(const SuiteMethod& method, RunningUnit& unit) {
    const FoldTask& task = unit.task;
    if (std::error_code absent; method.logs)
        std::filesystem::remove(unit.log, absent);  // workers append to it
    const std::shared_ptr<const Method> to_fit = method.for_unit(unit);
    Context context(task.seed);
    SharedWork::attach(context, unit.shared);
    // A method that runs alone may work on threads of its own.
    const CpuStopwatch clock(method.alone ? CpuStopwatch::Scope::process : CpuStopwatch::Scope::work);
    const auto own_seconds = [&] {
        return std::max(0.0, clock.seconds() - SharedWork::seconds(context).spent);
    };

    FoldPrediction result;
    const std::unique_ptr<const Model> model = to_fit->fit(task.train_x, task.train_y, context);
    const double fit_seconds = own_seconds();
    result.prediction =
        checked_prediction(*model, task.test_x, Shape::of(task.train_x, task.train_y), context);
    result.seconds = unit.reported_seconds.value_or(UnitSeconds{
        fit_seconds, std::max(0.0, own_seconds() - fit_seconds), SharedWork::seconds(context).charged});
    if (!method.choices.empty()) {
        result.chosen = method.choices[dynamic_cast<const TunedModel&>(*model).choice()];
        if (unit.reported_seconds) result.seconds.fit += fit_seconds;  // which was the search alone
    }
    result.warnings = warnings_of(context);
    // The log may quote the data, so none of it is stored.
    if (method.logs && has_warning(unit.log))
        result.warnings.push_back({.kind = "logged_warning",
                                   .text = "it wrote a warning to its log",
                                   .cure = "see logs/ in the result folder"});
    if (unit.explain) result.explanation = model->explain();
    return result;
}

}  // namespace mdcbench
