#include <fmt/format.h>

#include <algorithm>

#include "core/learners/python/python.hpp"
#include "core/support/cpu_clock.hpp"
#include "core/support/place.hpp"
#include "experiments/run/outside/exchange.hpp"
#include "experiments/run/outside/outside_methods.hpp"
#include "experiments/run/outside/workers.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

/// A class that workers have loaded.
struct LoadedClass {
    LoadedClass(const OutsideProgram& program, const fs::path& folder)
        : code(program, folder), workers(Workers::of(code, folder)) {}

    /// With the packages' versions, so that those in the manifest are the ones that gave the scores.
    [[nodiscard]] std::string identity() const {
        return fmt::format("python {} {} {} {}", code.program().python, code.checksum(),
                           code.program().sparse, json(workers->packages()).dump());
    }

    [[nodiscard]] CodeRecord record() const { return {code.files(), workers->packages()}; }

    WatchedCode code;
    std::shared_ptr<Workers> workers;
};

OutsideAnswer run_class(const LoadedClass& loaded, const FoldTask& whole, const fs::path& log) {
    const OutsideProgram& program = loaded.code.program();
    const FoldTask task = program.sparse ? whole : reduced_task(whole);
    PythonMessage question{{{"task", "run"},
                            {"parameters", parameters_json(program.parameters)},
                            {"scores", program.scores},
                            {"sparse", program.sparse},
                            {"seed", task.seed},
                            {"class_counts", task.train_y.class_counts()}}};
    question.head["x"] = question.add(task.train_x);
    question.head["y"] = question.add(task.train_y.classes().values());
    if (!task.train_y.weights().empty())
        question.head["weights"] = question.add(std::span(task.train_y.weights()));
    question.head["test_x"] = question.add(task.test_x);
    PythonMessage answer = BorrowedWorkers(log).ask(loaded.workers, loaded.code, std::move(question));

    OutsideAnswer result{.prediction = {.kind = program.scores},
                         .seconds = {.fit = answer.head.at("fit"), .predict = answer.head.at("predict")}};
    const Shape shape = Shape::of(task.train_x, task.train_y);
    if (program.scores != ScoreKind::none)
        result.prediction.scores = answer.take<double>(task.test_x.rows(), shape.score_offsets().back());
    result.prediction.classes = answer.take<ClassId>(task.test_x.rows(), shape.dimensions());
    return result;
}

/// The Python of a built-in method that has parts in it, by way of workers.
class WorkerPython final : public Python {
public:
    /// By the parameter that names each.
    using Classes = std::map<std::string, std::shared_ptr<const LoadedClass>>;

    /// Without `borrowed` it serves to describe the classes, and keeps no worker.
    explicit WorkerPython(Classes classes, std::shared_ptr<BorrowedWorkers> borrowed = {})
        : classes_(std::move(classes)), borrowed_(std::move(borrowed)) {}

    [[nodiscard]] const Classes& classes() const { return classes_; }

    [[nodiscard]] PythonMessage ask(const PythonClass& about, PythonMessage question) override {
        const LoadedClass& loaded = *classes_.at(about.key);
        const auto borrowed =
            borrowed_ ? borrowed_ : std::make_shared<BorrowedWorkers>(loaded.workers->spare_log());
        PythonMessage answer = borrowed->ask(loaded.workers, loaded.code, std::move(question));
        credit_cpu_seconds(answer.head.at("seconds"));
        return answer;
    }

    void forget(const PythonClass& about, std::size_t number) override {
        borrowed_->forget(classes_.at(about.key)->workers, number);
    }

private:
    Classes classes_;
    std::shared_ptr<BorrowedWorkers> borrowed_;
};

std::shared_ptr<const LoadedClass> load_class(const PythonClass& used, const fs::path& folder) try {
    return std::make_shared<LoadedClass>(python_program(used, folder), folder);
} catch (const InputError& error) {
    if (!used.key.ends_with(".python")) throw;
    throw placed(error, {.key = used.key});
}

SuiteMethod in_workers(const MethodSettings& settings, const WorkerPython::Classes& classes) {
    const std::unique_ptr<const Method> made = settings.make();
    SuiteMethod method{.identity = settings.identity(),
                       .neighbours = made->neighbours(),
                       .takes_weights = made->takes_weights(),
                       .logs = true};
    for (const auto& [key, loaded] : classes) {
        method.identity += '\n' + loaded->identity();
        method.code.add(loaded->record());
    }
    method.for_unit = [settings, classes](RunningUnit& unit) {
        if (!unit.workers) unit.workers = std::make_shared<BorrowedWorkers>(unit.log);
        return settings.in(std::make_shared<WorkerPython>(classes, unit.workers)).make();
    };
    return method;
}

/// As a Method of the caller's own, its units run one by one.
SuiteMethod in_callers_python(const MethodSettings& settings) {
    std::string identity = settings.identity();
    CodeRecord code;
    bool reusable = true;
    for (const PythonClass& used : settings.python_classes()) {
        const json known = settings.python()->ask(used, {{{"task", "identify"}}}).head;
        const std::string version = known.at("version");
        identity += '\n' + version;
        reusable = reusable && !version.empty();
        code.add({known.at("files"), known.at("packages")});
    }
    SuiteMethod method = in_process(settings.make(), identity);
    method.code = code;
    method.reusable = reusable;
    method.alone = true;
    return method;
}

}  // namespace

SuiteMethod python_suite_method(const OutsideProgram& program, const fs::path& folder) {
    const auto loaded = std::make_shared<const LoadedClass>(program, folder);
    const auto run = [=](const FoldTask& task, const fs::path& log) { return run_class(*loaded, task, log); };
    return {.for_unit = deferred_to_prediction(run),
            .identity = loaded->identity(),
            .takes_weights = loaded->workers->takes_weights(),
            .logs = true,
            .code = loaded->record()};
}

void connect_to_python(MethodConfig& method, const Config& config) {
    for (MethodSource& source : method.candidates) {
        auto* settings = std::get_if<MethodSettings>(&source);
        if (settings == nullptr || settings->python_classes().empty()) continue;
        if (config.python && std::ranges::any_of(settings->python_classes(), &PythonClass::is_object)) {
            *settings = settings->in(config.python);
            continue;
        }
        WorkerPython::Classes classes;
        for (const PythonClass& used : settings->python_classes())
            classes[used.key] = load_class(used, config.folder);
        *settings = settings->in(std::make_shared<WorkerPython>(std::move(classes)));
    }
}

SuiteMethod connected_suite_method(const MethodSettings& settings) {
    const auto* workers = dynamic_cast<const WorkerPython*>(settings.python().get());
    return workers != nullptr ? in_workers(settings, workers->classes()) : in_callers_python(settings);
}

}  // namespace mdcbench
