#include "experiments/run/outside/outside_methods.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>
#include <utility>

#include "core/support/files.hpp"
#include "core/support/place.hpp"
#include "core/support/process.hpp"
#include "core/support/sha256.hpp"
#include "core/support/stopwatch.hpp"
#include "core/support/text.hpp"
#include "experiments/run/outside/answers.hpp"
#include "experiments/run/outside/code_files.hpp"
#include "experiments/run/outside/exchange.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view folder_placeholder = "{folder}";

bool is_ordinary_file(const fs::path& path) {
    std::error_code absent;
    return fs::is_regular_file(path, absent);
}

/// Empty if there is no such file.
std::string file_checksum(const fs::path& path) {
    return is_ordinary_file(path) ? sha256(read_file(path)) : "";
}

std::vector<fs::file_time_type> change_times(const std::vector<fs::path>& files) {
    std::vector<fs::file_time_type> times;
    times.reserve(files.size());
    std::error_code absent;
    for (const fs::path& file : files) times.push_back(fs::last_write_time(file, absent));
    return times;
}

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

/// The end of the log's last line, where most programs say what went wrong.
std::string last_words(const fs::path& log) {
    constexpr std::streamoff most = 200;
    std::ifstream file(log, std::ios::binary | std::ios::ate);
    const std::streamoff size = std::clamp<std::streamoff>(file.tellg(), 0, most);
    std::string tail(static_cast<std::size_t>(size), '\0');
    file.seekg(-size, std::ios::end).read(tail.data(), size);
    const std::string_view text = trim(tail);
    return std::string(text.substr(text.find_last_of("\r\n") + 1));
}

class ProgramMethod final : public SuiteMethod {
public:
    ProgramMethod(OutsideProgram program, const fs::path& folder)
        : program_(std::move(program)),
          folder_(folder.empty() ? "." : folder),
          scripts_(code_files(program_, folder_)),
          script_times_(change_times(scripts_)) {
        ArchiveWriter parts;
        for (const std::string& word : program_.command) parts.write_text(word);
        for (const fs::path& script : scripts_) parts.write_text(file_checksum(script));
        for (const ProgramParameter& parameter : program_.parameters) {
            parts.write_text(parameter.shown.name);
            parts.write_size(parameter.shown.value.index());
            parts.write_text(value_text(parameter.shown.value));
            if (!parameter.is_plain())
                parts.write_text(parameter.json);  // plain ones keep their stored units
        }
        parts.write_size(static_cast<std::size_t>(program_.format));
        parts.write_size(static_cast<std::size_t>(program_.scores));
        checksum_ = sha256(parts.bytes());
    }

    [[nodiscard]] FoldPrediction run(const FoldTask& task, const UnitTools& tools) const override {
        const ScratchFolder scratch;
        write_task(task, program_.format, program_.parameters, scratch.path());
        const double seconds = run_program(scratch.path(), tools.log);
        require_same_code();
        return {.prediction = read_answers(scratch.path(), task.test_x.rows(),
                                           Shape::of(task.train_x, task.train_y), program_.scores),
                .seconds = {.fit = seconds}};
    }

    [[nodiscard]] std::string identity(const std::string& dataset, std::size_t /*fold*/) const override {
        return fmt::format("program {} {}", checksum_, dataset);  // the program is told the data set's name
    }

private:
    void require_same_code() const {
        const std::vector<fs::file_time_type> now = change_times(scripts_);
        for (std::size_t i = 0; i < now.size(); ++i) {
            if (now[i] == script_times_[i]) continue;
            throw std::runtime_error(scripts_[i].filename().string() +
                                     " was changed during the run; run the suite again");
        }
    }

    [[nodiscard]] std::vector<std::string> environment() const {
        // Units already fill the cores, so the program's own libraries should not try to.
        std::vector<std::string> entries{"OMP_NUM_THREADS=1"};
        // Python knows a module by its size and the second of its last change. What it caches within that
        // second could hide the next edit.
        const auto recently = fs::file_time_type::clock::now() - std::chrono::seconds(2);
        if (std::any_of(script_times_.begin(), script_times_.end(),
                        [&](auto time) { return time > recently; }))
            entries.emplace_back("PYTHONDONTWRITEBYTECODE=1");
        return entries;
    }

    [[nodiscard]] double run_program(const fs::path& task_folder, const fs::path& log) const {
        fs::create_directories(log.parent_path());
        const Stopwatch clock;
        const ProcessEnd end = run_process({.words = command_for(program_.command, task_folder.string()),
                                            .folder = folder_,
                                            .log = log,
                                            .environment = environment(),
                                            .time_limit = program_.time_limit});
        if (end.succeeded()) return clock.seconds();
        const std::string detail = end.kind == ProcessEnd::Kind::timed_out
                                       ? fmt::format("\"time_limit\" is {} s", program_.time_limit)
                                       : last_words(log);
        throw std::runtime_error("the program " + end.describe() + (detail.empty() ? "" : ": " + detail));
    }

    OutsideProgram program_;
    fs::path folder_;
    std::vector<fs::path> scripts_;
    std::vector<fs::file_time_type> script_times_;
    std::string checksum_;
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
