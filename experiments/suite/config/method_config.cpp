#include "experiments/suite/config/method_config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/support/process.hpp"
#include "core/support/text.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;

template <typename Enum>
Enum read_word(const JsonValue& entry, const std::string& key, const std::vector<std::string>& words) {
    const std::optional<JsonValue> value = entry.find(key);
    return static_cast<Enum>(value ? value->choice(words) : 0);
}

/// An outside program's parameter, of which nothing is known but its JSON type.
ParameterValue read_free_value(const JsonValue& value) {
    if (value.is_boolean()) return value.boolean();
    if (value.is_text()) return value.text();
    if (value.is_list()) return value.texts();
    if (!value.is_number()) value.fail("must be a number, a text, true, false or a list of texts");
    return value.number();
}

/// Sets a parameter and returns its proper name.
std::string set_parameter(MethodSource& source, const std::string& name, const JsonValue& value) {
    if (auto* program = std::get_if<OutsideProgram>(&source)) {
        std::erase_if(program->parameters, [&](const Setting& setting) { return setting.name == name; });
        program->parameters.push_back({name, read_free_value(value)});
        return name;
    }
    auto& settings = std::get<MethodSettings>(source);
    try {
        settings.set(name, value.raw());
        return settings.entry().parameter(name).name;
    } catch (const InputError& error) {
        value.fail(error.details().cause, error.details().cure);
    }
}

bool looks_like_script(const std::string& word) {
    const std::string ending = lower_case(fs::path(word).extension().string());
    const std::initializer_list<std::string_view> endings{".py", ".r", ".m", ".jl", ".sh", ".jar"};
    return word.find_first_of(" ={") == std::string::npos &&
           std::find(endings.begin(), endings.end(), ending) != endings.end();
}

void require_file(const JsonValue& name, const fs::path& folder) {
    std::error_code absent;
    if (fs::is_regular_file(folder / name.text(), absent)) return;
    name.fail("there is no file " + (folder / name.text()).string(), "paths start at the config's folder");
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
        if (looks_like_script(words[i].text())) require_file(words[i], folder);
    }
    return command.texts();
}

MethodSource read_program(const JsonValue& entry, const fs::path& folder) {
    entry.allow_keys(
        {"name", "command", "files", "parameters", "time_limit", "format", "scores", "grid", "tune"});
    OutsideProgram program{.command = read_command(entry.at("command"), folder),
                           .format = read_word<FeatureFormat>(entry, "format", feature_format_words()),
                           .scores = read_word<ScoreKind>(entry, "scores", score_kind_words())};
    if (const auto files = entry.find("files")) {
        for (const JsonValue& file : files->items()) require_file(file, folder);
        program.files = files->texts();
    }
    if (const auto limit = entry.find("time_limit")) {
        program.time_limit = limit->number();
        if (program.time_limit <= 0) limit->fail("must be a number of seconds above 0");
    }
    if (const auto parameters = entry.find("parameters")) {
        for (const std::string& key : parameters->keys()) {
            program.parameters.push_back({key, read_free_value(parameters->at(key))});
        }
    }
    return program;
}

MethodSource read_imported(const JsonValue& entry, const fs::path& folder) {
    entry.allow_keys({"name", "predictions", "scores"});
    const JsonValue path = entry.at("predictions");
    std::error_code absent;
    if (!fs::is_directory(folder / path.text(), absent)) {
        path.fail("there is no folder " + (folder / path.text()).string(),
                  "give the --out folder of `mdcbench data export`, from the config's folder");
    }
    return ImportedPredictions{path.text(), read_word<ScoreKind>(entry, "scores", score_kind_words())};
}

const MethodEntry& read_method_name(const JsonValue& name) try {
    return find_method(trim(name.text()));
} catch (const InputError& error) {
    name.fail(error);
}

MethodSource read_built_in(const JsonValue& entry) {
    std::vector<std::string> known{"name", "method", "grid", "tune"};
    const std::optional<JsonValue> name = entry.find("method") ? entry.find("method") : entry.find("name");
    if (!name || !method_named(trim(name->text()))) {
        // A misspelt "method" or "command" is the likelier fault, so it is named first.
        std::vector<std::string> any = known;
        any.insert(any.end(), {"command", "predictions"});
        for (const MethodEntry& method : registered_methods()) {
            for (const Parameter& parameter : method.parameters) any.push_back(parameter.name);
        }
        for (const std::string& key : entry.keys()) {
            const std::string nearest = nearest_name(key, any);
            if (nearest != key) entry.at(key).fail("unknown key", "did you mean '" + nearest + "'?");
        }
    }
    const MethodEntry& method = read_method_name(name ? *name : entry.at("method"));
    const std::size_t entry_keys = known.size();
    for (const Parameter& parameter : method.parameters) known.push_back(parameter.name);
    entry.allow_keys(known);
    MethodSource source = MethodSettings(method);
    for (std::size_t i = entry_keys; i < known.size(); ++i) {
        if (const auto value = entry.find(known[i])) set_parameter(source, known[i], *value);
    }
    return source;
}

/// Multiplies the candidates by one parameter's values; the first parameter changes slowest.
void add_grid_axis(MethodConfig& method, const std::string& key, const JsonValue& axis) {
    const std::vector<JsonValue> values = axis.items();
    if (values.empty()) axis.fail("has no values", "list at least one");
    if (values.size() * method.candidates.size() > max_grid_size) {
        axis.fail(fmt::format("the grid has more than {} combinations", max_grid_size), "list fewer values");
    }
    std::string name;
    std::vector<MethodSource> candidates;
    for (const MethodSource& base : method.candidates) {
        for (const JsonValue& value : values) name = set_parameter(candidates.emplace_back(base), key, value);
    }
    if (std::find(method.grid.begin(), method.grid.end(), name) != method.grid.end()) {
        axis.fail("'" + name + "' is in the grid twice", "keep one of the two");
    }
    method.candidates = std::move(candidates);
    method.grid.push_back(name);
    if (grid_values(method, method.grid.size() - 1).size() != values.size()) {
        axis.fail("lists a value twice", "remove one");
    }
}

void read_grid(MethodConfig& method, const JsonValue& entry) {
    const std::optional<JsonValue> grid = entry.find("grid");
    if (!grid) return;
    const JsonValue fixed = entry.find("parameters").value_or(entry);
    // The order of an object's keys means nothing in JSON, so the methods' names must not depend on it.
    std::vector<std::string> keys = grid->keys();
    std::sort(keys.begin(), keys.end(), [](const std::string& a, const std::string& b) {
        return std::pair(lower_case(a), a) < std::pair(lower_case(b), b);
    });
    for (const std::string& key : keys) {
        add_grid_axis(method, key, grid->at(key));
        if (const auto also = fixed.find(method.grid.back())) {
            also->fail("is set here and in the grid", "keep one of the two");
        }
    }
}

std::optional<Tuning> read_tuning(const JsonValue& entry, const MethodConfig& method,
                                  const Metric& first_metric) {
    const std::optional<JsonValue> tune = entry.find("tune");
    if (!tune || (tune->is_boolean() && !tune->boolean())) return std::nullopt;
    if (method.grid.empty()) tune->fail("there is nothing to choose from", "add a \"grid\"");
    Tuning tuning{.metric = &first_metric};
    if (!tune->is_boolean()) {
        tune->allow_keys({"folds", "metric"});
        if (const auto folds = tune->find("folds")) tuning.folds = folds->whole_number(2, max_folds);
        if (const auto metric = tune->find("metric")) tuning.metric = &read_metric(*metric);
    }
    if (const auto reason = why_not(*tuning.metric, true, score_kind_of(method.candidates[0]))) {
        tune->fail(fmt::format("{} {}", tuning.metric->key, *reason), "tune by another \"metric\"");
    }
    return tuning;
}

void check_candidates(const MethodConfig& method, const JsonValue& entry) try {
    for (const MethodSource& source : method.candidates) {
        if (const auto* settings = std::get_if<MethodSettings>(&source)) static_cast<void>(settings->make());
    }
} catch (const InputError& error) {
    entry.fail(error);
}

}  // namespace

MethodConfig read_method(const JsonValue& entry, const fs::path& folder, const Metric& first_metric) {
    if (entry.is_text()) return default_method(read_method_name(entry).name);
    if (!entry.is_object()) entry.fail("must be a method's name or an object in { }");
    MethodConfig method;
    method.candidates.push_back(entry.find("command")       ? read_program(entry, folder)
                                : entry.find("predictions") ? read_imported(entry, folder)
                                                            : read_built_in(entry));
    read_grid(method, entry);
    check_candidates(method, entry);
    method.tuning = read_tuning(entry, method, first_metric);
    const auto* settings = std::get_if<MethodSettings>(method.candidates.data());
    if (settings == nullptr || entry.find("name")) {
        method.name = entry.at("name").name();
    } else {
        method.name = settings->entry().name + (method.tuning ? "-tuned" : "");
    }
    return method;
}

MethodConfig default_method(const std::string& name) {
    const MethodEntry& entry = find_method(name);
    return {.name = entry.name, .candidates = {MethodSettings(entry)}};
}

const Metric& read_metric(const JsonValue& key) {
    const std::vector<std::string> keys = metric_keys();
    return *find_metric(keys[key.choice(keys)]);
}

std::vector<MethodConfig> expand_grid(const MethodConfig& entry) {
    if (entry.tuning || entry.grid.empty()) return {entry};
    std::vector<MethodConfig> methods;
    for (std::size_t i = 0; i < entry.candidates.size(); ++i) {
        std::vector<std::string> parts;
        for (const Setting& setting : grid_settings(entry, i)) {
            parts.push_back(setting.name + "=" + value_text(setting.value));
        }
        methods.push_back({entry.name + "(" + join(parts, " ") + ")", entry.grid, {entry.candidates[i]}});
    }
    return methods;
}

std::vector<Setting> settings_of(const MethodSource& source) {
    if (const auto* program = std::get_if<OutsideProgram>(&source)) return program->parameters;
    std::vector<Setting> settings;
    if (const auto* built_in = std::get_if<MethodSettings>(&source)) {
        for (const Parameter& parameter : built_in->entry().parameters) {
            settings.push_back({parameter.name, built_in->value(parameter.name)});
        }
    }
    return settings;
}

std::vector<Setting> grid_settings(const MethodConfig& method, std::size_t candidate) {
    const std::vector<Setting> all = settings_of(method.candidates[candidate]);
    std::vector<Setting> chosen;
    for (const std::string& name : method.grid) {
        std::copy_if(all.begin(), all.end(), std::back_inserter(chosen),
                     [&](const Setting& setting) { return setting.name == name; });
    }
    return chosen;
}

std::vector<ParameterValue> grid_values(const MethodConfig& method, std::size_t axis) {
    std::vector<ParameterValue> values;
    for (std::size_t i = 0; i < method.candidates.size(); ++i) {
        ParameterValue value = grid_settings(method, i)[axis].value;
        if (std::find(values.begin(), values.end(), value) == values.end())
            values.push_back(std::move(value));
    }
    return values;
}

ScoreKind score_kind_of(const MethodSource& source) {
    if (const auto* settings = std::get_if<MethodSettings>(&source)) return settings->entry().scores;
    if (const auto* program = std::get_if<OutsideProgram>(&source)) return program->scores;
    return std::get<ImportedPredictions>(source).scores;
}

std::vector<std::string> feature_format_words() {
    return {"csv", "mtx"};
}

std::vector<std::string> score_kind_words() {
    return {"none", "decision", "share", "probability"};
}

}  // namespace mdcbench
