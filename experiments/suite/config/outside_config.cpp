#include "core/support/phrases.hpp"
#include "core/support/process.hpp"
#include "core/support/text.hpp"
#include "experiments/suite/config/method_config.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;

template <typename Enum>
Enum read_word(const JsonValue& entry, const std::string& key, const std::vector<std::string>& words) {
    const std::optional<JsonValue> value = entry.find(key);
    return static_cast<Enum>(value ? value->choice(words) : 0);
}

bool looks_like_script(const std::string& word) {
    const std::string ending = lower_case(fs::path(word).extension().string());
    const std::initializer_list<std::string_view> endings{".py", ".r", ".m", ".jl", ".sh", ".jar"};
    return word.find_first_of(" ={") == std::string::npos && is_among(ending, endings);
}

void require_file(const fs::path& file) {
    if (std::error_code absent; fs::is_regular_file(file, absent)) return;
    throw InputError(
        {.cause = "there is no file " + file.string(), .cure = "paths start at the config's folder"});
}

void require_file(const fs::path& file, const JsonValue& place) try {
    require_file(file);
} catch (const InputError& error) {
    place.fail(error);
}

std::vector<std::string> read_command(const JsonValue& command, const fs::path& folder) {
    if (!command.is_list() || command.items().empty()) {
        command.fail("must list the program and its arguments, as no shell is used",
                     R"(write it like ["python3", "mine.py"])");
    }
    const std::vector<JsonValue> words = command.items();
    if (!find_program(words[0].text(), folder)) {
        words[0].fail("'" + words[0].text() + "' is not a program that can be run",
                      "name one on PATH, or an executable file from the config's folder as in ./mine");
    }
    for (std::size_t i = 1; i < words.size(); ++i) {
        if (looks_like_script(words[i].text())) require_file(folder / words[i].text(), words[i]);
    }
    return command.texts();
}

OutsideProgram read_python_class(const JsonValue& entry, const fs::path& folder) {
    entry.allow_keys(with_common_keys(
        {"python", "files", "parameters", "time_limit", "sparse", "scores", "grid", "tune", "seeds"}));
    const JsonValue given = entry.at("python");
    const std::optional<JsonValue> sparse = entry.find("sparse");
    const PythonClass named{.name = given.name(), .sparse = sparse && sparse->boolean()};
    try {
        return python_program(named, folder);
    } catch (const InputError& error) {
        given.fail(error);
    }
}

OutsideProgram read_plain_program(const JsonValue& entry, const fs::path& folder) {
    entry.allow_keys(with_common_keys(
        {"command", "files", "parameters", "time_limit", "format", "scores", "grid", "tune", "seeds"}));
    return {.command = read_command(entry.at("command"), folder),
            .format = read_word<FeatureFormat>(entry, "format", feature_formats)};
}

Published built_in_figures(const JsonValue& entry, std::size_t source) {
    for (const char* key : {"citation", "same_folds"}) {
        if (const auto value = entry.find(key))
            value->fail("is for a file of your own; a built-in source settles it", "remove it");
    }
    return published_sources()[source];
}

Published figures_in_file(const JsonValue& entry, const std::filesystem::path& folder) {
    const JsonValue source = entry.at("quoted");
    const std::filesystem::path path = folder / source.text();
    if (std::error_code absent; !std::filesystem::is_regular_file(path, absent)) {
        source.fail(in_quotes(source.text()) + " is neither a source nor a file",
                    "use one of " + join(source_names(), ", ") + ", or a CSV file from the config's folder");
    }
    const std::optional<JsonValue> citation = entry.find("citation");
    const std::optional<JsonValue> same_folds = entry.find("same_folds");
    Published figures{
        .citation = citation ? citation->name() : path.filename().string(),
        .folds = same_folds && same_folds->boolean() ? SourceFolds::suite : SourceFolds::unknown,
        .means = read_mean_table(read_csv(path), path.string())};
    if (figures.means.empty())
        source.fail(path.string() + " has no means", "add a row for each data set and metric");
    return figures;
}

}  // namespace

OutsideProgram python_program(const PythonClass& used, const fs::path& folder) {
    const std::size_t colon = used.name.rfind(':');
    if (colon == std::string::npos || colon == 0 || colon + 1 == used.name.size()) {
        throw InputError({.cause = "must name a file or a module, and a class in it",
                          .cure = R"(write it like "mine.py:Chain")"});
    }
    // The code of PIST and DCOM is ours, and all that can change under it is PyTorch.
    const std::string place = used.name.starts_with("._neural:") ? "torch" : used.name.substr(0, colon);
    if (place.ends_with(".py")) require_file(folder / place);
    for (const std::string& file : used.files) require_file(folder / file);
    return {.command = {"python3", place},
            .files = used.files,
            .time_limit = used.time_limit,
            .python = used.name,
            .sparse = used.sparse};
}

OutsideProgram read_program(const JsonValue& entry, const fs::path& folder) {
    OutsideProgram program = (entry.find("python") ? read_python_class : read_plain_program)(entry, folder);
    program.scores = read_word<ScoreKind>(entry, "scores", score_kind_names);
    if (const auto files = entry.find("files")) {
        for (const JsonValue& file : files->items()) require_file(folder / file.text(), file);
        program.files = files->texts();
    }
    if (const auto limit = entry.find("time_limit")) {
        program.time_limit = limit->number();
        if (program.time_limit <= 0) limit->fail("must be a number of seconds above 0");
    }
    return program;
}

ImportedPredictions read_imported(const JsonValue& entry, const fs::path& folder) {
    entry.allow_keys(with_common_keys({"predictions", "scores"}));
    const JsonValue path = entry.at("predictions");
    std::error_code absent;
    if (!fs::is_directory(folder / path.text(), absent)) {
        path.fail("there is no folder " + (folder / path.text()).string(),
                  "give the --out folder of `mdcbench data export`, from the config's folder");
    }
    return {path.text(), read_word<ScoreKind>(entry, "scores", score_kind_names)};
}

QuotedColumn read_quoted_column(const JsonValue& entry, const std::filesystem::path& folder) {
    entry.allow_keys(with_common_keys({"quoted", "method", "citation", "same_folds"}));
    QuotedColumn quoted{.source = entry.at("quoted").text()};
    const std::optional<std::size_t> built_in = position_of(quoted.source, source_names());
    quoted.figures = built_in ? built_in_figures(entry, *built_in) : figures_in_file(entry, folder);

    const JsonValue wanted = entry.at(entry.find("method") ? "method" : "name");
    const std::vector<std::string> columns = quoted.figures.column_names();
    if (columns.size() == 1 && columns.front().empty())
        return quoted;  // a file of one method need not name it
    const std::optional<std::size_t> column = position_of(wanted.name(), columns);
    if (!column) {
        wanted.fail(quoted.source + " has no method " + in_quotes(wanted.name()),
                    "name one of " + join(columns, ", ") + " under \"method\"");
    }
    quoted.column = columns[*column];
    return quoted;
}

}  // namespace mdcbench
