#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/support/files.hpp"
#include "core/support/safe_name.hpp"
#include "core/support/sha256.hpp"
#include "experiments/report/bundle/bundle.hpp"
#include "experiments/run/outside/code_files.hpp"
#include "experiments/run/outside/exchange.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

class SourceGatherer {
public:
    SourceGatherer(SuiteResults& suite, const fs::path& folder, bool with_data)
        : suite_(suite),
          folder_(fs::absolute(folder / ".")),
          with_data_(with_data),
          config_(Json::parse(suite.config)) {}

    [[nodiscard]] SuiteSources gather() && {
        for (Json& entry : config_.at("methods")) {
            leave_out_mentioned_files(entry);
            leave_out_interpreter(entry);
        }
        place_config();
        for (std::size_t d = 0; d < suite_.datasets.size(); ++d)
            add_dataset(config_.at("datasets").at(d), suite_.datasets[d]);
        for (Json& entry : config_.at("methods")) add_method(entry);
        suite_.config = config_.dump(2) + "\n";
        sources_.config = home_ / "suite.json";
        sources_.files[sources_.config] = {suite_.config};
        return std::move(sources_);
    }

private:
    /// The records of an entry: one for each point of its grid. A grid may share its name with another entry.
    std::vector<MethodRecord*> records_of(const Json& entry) {
        std::vector<MethodRecord*> records;
        for (MethodRecord& method : suite_.methods) {
            if (method.entry_name() == entry.at("name").get<std::string>()) records.push_back(&method);
        }
        return records;
    }

    [[nodiscard]] std::string from_config(const fs::path& path) const {
        return fs::proximate(folder_ / path, folder_);
    }

    /// Releases 1.x took for code any file that a method's code mentioned, even in a comment.
    void leave_out_mentioned_files(const Json& entry) {
        if (!entry.contains("command") && !entry.contains("python")) return;
        using Words = std::vector<std::string>;
        const std::string python = entry.value("python", "");
        const OutsideProgram program{
            .command = entry.value("command", Words{"python3", python.substr(0, python.rfind(':'))}),
            .files = entry.value("files", Words()),
            .python = python};
        if (program.command.empty()) return;
        const Words code = mapped(code_files(program, folder_).files,
                                  [&](const fs::path& file) { return from_config(file); });
        for (MethodRecord* method : records_of(entry)) {
            std::erase_if(method->code.files, [&](const auto& file) {
                return !is_among(file.first, code) && fs::exists(folder_ / file.first);
            });
        }
    }

    /// A program under an absolute path that is given arguments is a tool, which the reader has on PATH.
    void leave_out_interpreter(Json& entry) {
        if (!entry.contains("command") || entry["command"].size() < 2) return;
        const fs::path program = entry["command"][0].get<std::string>();
        if (!program.is_absolute()) return;
        for (MethodRecord* method : records_of(entry)) method->code.files.erase(from_config(program));
        entry["command"][0] = program.filename().string();
    }

    /// Deep enough that code which lies above it keeps its relative path.
    void place_config() {
        std::ptrdiff_t depth = 0;
        for (const MethodRecord& method : suite_.methods) {
            for (const auto& [name, checksum] : method.code.files) {
                const fs::path path = name;
                depth = std::max(depth, std::ranges::count(path, ".."));
            }
        }
        for (; depth >= 0; --depth) home_ /= "suite";
    }

    /// Returns its path from the config.
    std::string add_file(const fs::path& source, const fs::path& place, const std::string& checksum = {}) {
        const fs::path file = (folder_ / source).lexically_normal();
        if (std::error_code absent; !fs::is_regular_file(file, absent)) {
            throw InputError({.file = file.string(),
                              .cause = "is part of the suite, but is not there",
                              .cure = "name the config's folder",
                              .options = {{"from"}}});
        }
        PackedFile packed{read_file(file),
                          (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none};
        if (!checksum.empty() && sha256(packed.bytes) != checksum) {
            throw InputError({.file = file.string(),
                              .cause = "has changed since the run, so it may not give these scores",
                              .cure = "run the suite again"});
        }
        sources_.files[place.lexically_normal()] = std::move(packed);
        return place.lexically_relative(home_);
    }

    void add_dataset(Json& entry, DatasetRecord& dataset) {
        if (!entry.contains("path")) return sources_.catalog.push_back(dataset.name);
        const fs::path beside = fs::path(entry["path"].get<std::string>()).parent_path();
        std::vector<std::string> keys{"path", "test", "labels"};
        for (const FileChecksum& file : dataset.checksums) {
            const auto key = std::ranges::find_if(keys, [&](const std::string& each) {
                return fs::path(entry.value(each, "")).filename() == file.file;
            });
            // A file that no key names was found beside the main one.
            const fs::path source =
                key != keys.end() ? fs::path(entry[*key].get<std::string>()) : beside / file.file;
            const bool apart = source.parent_path() != beside;
            const fs::path place =
                fs::path("data") / safe_name(dataset.name) / (apart ? *key : "") / file.file;
            if (with_data_) add_file(source, place, file.sha256);
            sources_.data.push_back({place, file.sha256});
            if (key == keys.end()) continue;
            entry[*key] = place.lexically_relative(home_).string();
            keys.erase(key);
        }
    }

    void add_code(Json& entry) {
        std::map<std::string, std::string> files;
        for (const MethodRecord* method : records_of(entry))
            files.insert(method->code.files.begin(), method->code.files.end());
        for (const auto& [name, checksum] : files) {
            // A command may name a data file, which is no less private for that.
            const bool is_data = is_among(checksum, mapped(sources_.data, &FileChecksum::sha256));
            if (is_data) sources_.data.push_back({(home_ / name).lexically_normal(), checksum});
            if (!is_data || with_data_) add_file(name, home_ / name, checksum);
        }
        const auto relative = [&](const std::string& word) {
            return fs::path(word).is_absolute() && files.contains(from_config(word))
                       ? "./" + from_config(word)
                       : word;
        };
        for (const char* list : {"command", "files"}) {
            if (!entry.contains(list)) continue;
            for (Json& word : entry[list]) word = relative(word);
        }
        for (const auto& item : entry.items()) {
            if (!("." + item.key()).ends_with(".python")) continue;
            const std::string name = item.value();
            item.value() = relative(name.substr(0, name.rfind(':'))) + name.substr(name.rfind(':'));
        }
    }

    void add_predictions(Json& entry) {
        const fs::path source = entry["predictions"].get<std::string>();
        const fs::path place = fs::path("predictions") / safe_name(entry.at("name").get<std::string>());
        for (const DatasetRecord& dataset : suite_.datasets) {
            if (!records_of(entry).at(0)->runs_on(dataset.name)) continue;
            for (std::size_t fold = 0; fold < dataset.splits.size(); ++fold) {
                for (const std::string_view name :
                     {predictions_file, class_scores_file, std::string_view("task.json")}) {
                    const fs::path file = fold_folder({}, dataset.name, fold) / name;
                    if (name == predictions_file || fs::exists(folder_ / source / file))
                        add_file(source / file, place / file);
                }
            }
        }
        entry["predictions"] = place.lexically_relative(home_).string();
    }

    void add_method(Json& entry) {
        const std::string name = entry.at("name");
        // A built-in method has code of the user's if its learners are Python classes.
        const bool is_built_in =
            entry.contains("method") && !entry.contains("quoted") &&
            entry.dump().find('"' + std::string(PythonClass::object_prefix)) == std::string::npos;
        if (entry.contains("command") || entry.contains("python") || is_built_in) {
            add_code(entry);
        } else if (entry.contains("predictions")) {
            add_predictions(entry);
        } else if (entry.contains("citation")) {  // which only a quoted file of the user's has
            entry["quoted"] =
                add_file(entry["quoted"].get<std::string>(), fs::path("quoted") / (safe_name(name) + ".csv"));
        } else if (!entry.contains("quoted")) {
            throw InputError(
                {.key = name,
                 .cause = "used an object of the program that ran the suite, so a bundle cannot run it",
                 .cure = R"(name it in a config, as in {"name": "Mine", "python": "mine.py:Chain"})"});
        }
    }

    SuiteResults& suite_;
    fs::path folder_;
    bool with_data_;
    Json config_;
    fs::path home_;  // the config's folder in the bundle
    SuiteSources sources_;
};

}  // namespace

SuiteSources gather_sources(SuiteResults& suite, const fs::path& folder, bool with_data) try {
    return SourceGatherer(suite, folder, with_data).gather();
} catch (const nlohmann::json::exception&) {
    throw InputError({.file = "manifest.json",
                      .key = "config",
                      .cause = "is not a whole config",
                      .cure = "run the suite again"});
}

}  // namespace mdcbench
