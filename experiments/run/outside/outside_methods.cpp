#include "experiments/run/outside/outside_methods.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "core/support/place.hpp"
#include "core/support/process.hpp"
#include "experiments/run/outside/answers.hpp"
#include "experiments/run/outside/exchange.hpp"
#include "experiments/run/outside/watched_code.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view folder_placeholder = "{folder}";

/// The command with the task's folder in place of each placeholder, or else as one more argument.
std::vector<std::string> command_for(std::vector<std::string> words, const std::string& folder) {
    bool placed = false;
    for (std::string& word : words) {
        for (std::size_t at = word.find(folder_placeholder); at != std::string::npos;
             at = word.find(folder_placeholder, at + folder.size())) {
            word.replace(at, folder_placeholder.size(), folder);
            placed = true;
        }
    }
    if (!placed) words.push_back(folder);
    return words;
}

class ProgramMethod final : public SuiteMethod {
public:
    ProgramMethod(const OutsideProgram& program, const fs::path& folder) : code_(program, folder) {}

    [[nodiscard]] FoldPrediction run(const FoldTask& task, const UnitTools& tools) const override {
        const OutsideProgram& program = code_.program();
        const ScratchFolder scratch;
        write_task(task, program.format, program.parameters, scratch.path());
        fs::create_directories(tools.log.parent_path());
        const ProcessEnd end =
            run_process(code_.request(command_for(program.command, scratch.path()), tools.log));
        credit_cpu_seconds(end.cpu_seconds);
        if (!end.succeeded()) throw std::runtime_error("the program " + code_.failure(end, tools.log));
        code_.require_unchanged();
        return {.prediction = read_answers(scratch.path(), task.test_x.rows(),
                                           Shape::of(task.train_x, task.train_y), program.scores),
                .seconds = {.fit = end.cpu_seconds}};
    }

    [[nodiscard]] std::string identity(const std::string& dataset, std::size_t /*fold*/) const override {
        return fmt::format("program {} {}", code_.checksum(), dataset);  // it is told the data set's name
    }
    [[nodiscard]] MethodTraits traits() const override { return {.code = {.files = code_.files()}}; }

private:
    WatchedCode code_;
};

class ImportedMethod final : public SuiteMethod {
public:
    ImportedMethod(ImportedPredictions imported, fs::path folder)
        : imported_(std::move(imported)), folder_(std::move(folder)) {}

    [[nodiscard]] FoldPrediction run(const FoldTask& task, const UnitTools& /*tools*/) const override {
        const fs::path shown = fold_folder(imported_.folder, task.dataset, task.fold);
        try {
            const std::string exported = exported_fingerprint(folder_ / shown);
            if (!exported.empty() && exported != task.fingerprint) {
                throw InputError({.file = "task.json",
                                  .cause = "was exported from other data or with other folds",
                                  .cure = "export with this suite's data and protocol"});
            }
            return {.prediction = read_answers(folder_ / shown, task.test_x.rows(),
                                               Shape::of(task.train_x, task.train_y), imported_.scores)};
        } catch (const InputError& error) {
            throw placed(error, {.folder = shown});
        }
    }

    [[nodiscard]] std::string identity(const std::string& dataset, std::size_t fold) const override {
        const fs::path files = fold_folder(folder_ / imported_.folder, dataset, fold);
        return fmt::format("imported {} {} {} {}", static_cast<int>(imported_.scores),
                           file_checksum(files / predictions_file), file_checksum(files / class_scores_file),
                           file_checksum(files / "task.json"));
    }

private:
    ImportedPredictions imported_;
    fs::path folder_;
};

}  // namespace

std::unique_ptr<const SuiteMethod> program_suite_method(const OutsideProgram& program,
                                                        const fs::path& folder) {
    return std::make_unique<ProgramMethod>(program, folder);
}

std::unique_ptr<const SuiteMethod> imported_suite_method(const ImportedPredictions& imported,
                                                         const fs::path& folder) {
    return std::make_unique<ImportedMethod>(imported, folder);
}

}  // namespace mdcbench
