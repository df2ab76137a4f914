#include "experiments/run/outside/outside_methods.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <stdexcept>
#include <utility>

#include "core/support/cpu_clock.hpp"
#include "core/support/place.hpp"
#include "core/support/process.hpp"
#include "core/support/sha256.hpp"
#include "experiments/results/outputs.hpp"
#include "experiments/run/outside/exchange.hpp"
#include "experiments/run/outside/watched_code.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view folder_placeholder = "{folder}";

/// The command with the task's folder in place of each placeholder, or else as one more argument.
std::vector<std::string> command_for(std::vector<std::string> words, const std::string& folder) {
    const std::vector<std::string> given = words;
    for (std::string& word : words) boost::replace_all(word, folder_placeholder, folder);
    if (words == given) words.push_back(folder);
    return words;
}

class DeferredModel final : public Model {
public:
    DeferredModel(FoldTask task, OutsideRun run, RunningUnit& unit)
        : Model(Shape::of(task.train_x, task.train_y)),
          task_(std::move(task)),
          run_(std::move(run)),
          unit_(unit) {}

    void save(ArchiveWriter& /*archive*/) const override { throw std::logic_error("a suite saves no model"); }
    [[nodiscard]] Explanation explain() const override { return {}; }

private:
    [[nodiscard]] Prediction do_predict(const Features& x, Context& /*context*/) const override {
        FoldTask task = task_;
        task.test_x = x;
        OutsideAnswer answer = run_(task, unit_.log);
        credit_cpu_seconds(answer.seconds.total());
        unit_.reported_seconds = answer.seconds;
        return std::move(answer.prediction);
    }

    FoldTask task_;
    OutsideRun run_;
    RunningUnit& unit_;
};

class DeferredMethod final : public Method {
public:
    DeferredMethod(OutsideRun run, RunningUnit& unit) : run_(std::move(run)), unit_(unit) {}

    [[nodiscard]] std::unique_ptr<const Model> load(ArchiveReader& /*archive*/,
                                                    const Shape& /*shape*/) const override {
        throw std::logic_error("a suite loads no model");
    }
    [[nodiscard]] bool takes_weights() const override { return true; }

private:
    [[nodiscard]] std::unique_ptr<const Model> do_fit(const Features& x, const Targets& y,
                                                      Context& context) const override {
        FoldTask task = unit_.task;
        // An inner fold of tuning has a seed of its own, and gets a fingerprint of its own.
        if (context.seed() != task.seed)
            task.fingerprint = sha256(task.fingerprint + std::to_string(context.seed()));
        task.seed = context.seed();
        task.train_x = x;
        task.train_y = y;
        return std::make_unique<DeferredModel>(std::move(task), run_, unit_);
    }

    OutsideRun run_;
    RunningUnit& unit_;
};

OutsideAnswer run_program(const WatchedCode& code, const FoldTask& task, const fs::path& log) {
    const OutsideProgram& program = code.program();
    const ScratchFolder scratch;
    write_task(task, program.format, program.parameters, scratch.path());
    fs::create_directories(log.parent_path());
    const ProcessEnd end = run_process(code.request(command_for(program.command, scratch.path()), log));
    if (!end.succeeded()) throw std::runtime_error("the program " + code.failure(end, log));
    code.require_unchanged();
    return {read_answers(scratch.path(), task, program.scores), {.fit = end.cpu_seconds}};
}

Prediction read_imported_fold(const ImportedPredictions& imported, const fs::path& folder,
                              const FoldTask& task) {
    const fs::path shown = fold_folder(imported.folder, task.dataset, task.fold);
    try {
        const std::string exported = exported_fingerprint(folder / shown);
        if (!exported.empty() && exported != task.fingerprint) {
            throw InputError({.file = "task.json",
                              .cause = "was exported from other data or with other folds",
                              .cure = "export with this suite's data and protocol"});
        }
        return read_answers(folder / shown, task, imported.scores);
    } catch (const InputError& error) {
        throw placed(error, {.folder = shown});
    }
}

}  // namespace

decltype(SuiteMethod::for_unit) deferred_to_prediction(OutsideRun run) {
    return [run = std::move(run)](RunningUnit& unit) { return std::make_shared<DeferredMethod>(run, unit); };
}

SuiteMethod program_suite_method(const OutsideProgram& program, const fs::path& folder) {
    const auto code = std::make_shared<const WatchedCode>(program, folder);
    const auto run = [code](const FoldTask& task, const fs::path& log) {
        return run_program(*code, task, log);
    };
    return {.for_unit = deferred_to_prediction(run),
            .identity = fmt::format("program {} ", code->checksum()),
            // The program is told the data set's name.
            .identity_on_fold = [](const std::string& dataset, std::size_t /*fold*/) { return dataset; },
            .logs = true,
            .code = {.files = code->files()}};
}

SuiteMethod imported_suite_method(const ImportedPredictions& imported, const fs::path& folder) {
    const auto run = [=](const FoldTask& task, const fs::path& /*log*/) {
        return OutsideAnswer{read_imported_fold(imported, folder, task)};
    };
    const auto checksums = [=](const std::string& dataset, std::size_t fold) {
        const fs::path files = fold_folder(folder / imported.folder, dataset, fold);
        return fmt::format("{} {} {}", file_checksum(files / predictions_file),
                           file_checksum(files / class_scores_file), file_checksum(files / "task.json"));
    };
    return {.for_unit = deferred_to_prediction(run),
            .identity = fmt::format("imported {} ", static_cast<int>(imported.scores)),
            .identity_on_fold = checksums};
}

}  // namespace mdcbench
