#include "experiments/suite/config/method_config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/support/parameters/grid.hpp"
#include "core/support/printable.hpp"
#include "core/support/text.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;

const MethodEntry& read_method_name(const JsonValue& name) try {
    return find_method(trim(name.text()));
} catch (const InputError& error) {
    name.fail(error);
}

/// A parameter as the config sets it: its name and its value.
using Given = std::pair<std::string, JsonValue>;

const MethodEntry& read_built_in_name(const JsonValue& entry) {
    const std::optional<JsonValue> name = entry.find("method") ? entry.find("method") : entry.find("name");
    if (!name || !method_named(trim(name->text()))) {
        // A misspelt "method" or "command" is the likelier fault, so it is named first.
        std::vector<std::string> any = with_common_keys(
            {"method", "grid", "tune", "seeds", "command", "predictions", "quoted", "python"});
        for (const MethodEntry& method : registered_methods()) {
            for (const Parameter& parameter : method.parameters()) any.push_back(parameter.name);
        }
        for (const std::string& key : entry.keys()) {
            const std::string nearest = nearest_name(key, any);
            if (!nearest.empty() && nearest != key && key.find('.') == std::string::npos)
                entry.at(key).fail("unknown key", "did you mean '" + nearest + "'?");
        }
    }
    return read_method_name(name ? *name : entry.at("method"));
}

/// The keys of an entry that are not its own. A near miss of its own is refused as one.
std::vector<Given> fixed_parameters(const JsonValue& entry, const MethodEntry& method) {
    const std::vector<std::string> own = with_common_keys({"method", "grid", "tune", "seeds"});
    std::vector<std::string> entry_keys = own;
    entry_keys.emplace_back("quoted");  // a quoted column is often named after a built-in method
    std::vector<std::string> known = entry_keys;
    for (const Parameter& parameter : method.parameters()) known.push_back(parameter.name);
    std::vector<Given> fixed;
    for (const std::string& key : entry.keys()) {
        if (is_among(key, own)) continue;
        const std::string nearest = nearest_name(key, known);
        if (edit_distance(key, nearest) <= 2 && is_among(nearest, entry_keys))
            entry.at(key).fail("unknown key", "did you mean '" + nearest + "'?");
        fixed.emplace_back(key, entry.at(key));
    }
    return fixed;
}

/// Names a fault at the place of the value that has it.
MethodSettings settings_from(const MethodEntry& method, const std::vector<Given>& given,
                             const JsonValue& entry) try {
    return MethodSettings(method, mapped(given, [](const Given& one) {
                              return Assignment::from_json(one.first, one.second.raw());
                          }));
} catch (const InputError& error) {
    for (const auto& [name, value] : given) {
        if (lower_case(name) == lower_case(error.details().key))
            value.fail(error.details().cause, error.details().cure);
    }
    entry.fail(error);
}

std::vector<GridPoint<JsonValue>> read_grid(const JsonValue& entry) {
    const std::optional<JsonValue> grid = entry.find("grid");
    std::vector<GridAxis<JsonValue>> axes;
    for (const std::string& key : grid ? grid->keys() : std::vector<std::string>())
        axes.push_back({key, grid->at(key).items()});
    try {
        return grid_points(std::move(axes));
    } catch (const InputError& error) {
        grid->at(error.details().key).fail(error.details().cause, error.details().cure);
    }
}

bool is_part(const MethodSettings& settings, const std::string& name) {
    const BoundParameter* found = settings.find(name);
    return found == nullptr || found->parameter.parameters_of;
}

/// Refuses a parameter that the grid sets twice, or that is set beside the grid too.
void require_set_once(const MethodSettings& settings, const std::vector<Given>& fixed,
                      const std::vector<Given>& point) {
    std::set<std::string> in_grid;
    for (const auto& [key, value] : point) {
        const std::string name = settings.setting(key).name;
        if (!in_grid.insert(name).second)
            value.fail("'" + name + "' is in the grid twice", "keep one of the two");
    }
    for (const auto& [name, value] : fixed) {
        const Assignment whole = Assignment::from_json(name, value.raw());
        const auto members = is_part(settings, name) ? whole.members() : std::nullopt;
        for (const Assignment& member : members.value_or(std::vector{whole})) {
            if (in_grid.contains(settings.setting(member.name).name))
                value.fail("is set here and in the grid", "keep one of the two");
        }
    }
}

void add_built_in_candidates(MethodConfig& config, const JsonValue& entry) {
    const MethodEntry& method = read_built_in_name(entry);
    const std::vector<Given> fixed = fixed_parameters(entry, method);
    for (const std::vector<Given>& point : read_grid(entry)) {
        std::vector<Given> given = fixed;
        given.insert(given.end(), point.begin(), point.end());
        MethodSettings settings = settings_from(method, given, entry);
        if (config.candidates.empty()) require_set_once(settings, fixed, point);
        std::vector<Setting>& values = config.points.emplace_back();
        for (const auto& [key, value] : point) {
            Setting& setting = values.emplace_back(settings.setting(key));
            if (!is_part(settings, key)) continue;
            const Assignment whole = Assignment::from_json(key, value.raw());
            if (const auto text = whole.part_text(value_text(setting.value))) setting.value = *text;
        }
        config.candidates.emplace_back(std::move(settings));
    }
}

/// For a source whose parameters are handed over as they are written.
template <typename Source>
void add_given_candidates(MethodConfig& config, const JsonValue& entry, Source base) {
    const std::optional<JsonValue> fixed = entry.find("parameters");
    for (const std::string& key : fixed ? fixed->keys() : std::vector<std::string>())
        base.parameters.push_back(read_program_parameter(key, fixed->at(key)));
    for (const std::vector<Given>& point : read_grid(entry)) {
        Source program = base;
        std::vector<Setting>& values = config.points.emplace_back();
        for (const auto& [key, value] : point) {
            if (const auto also = fixed ? fixed->find(key) : std::nullopt)
                also->fail("is set here and in the grid", "keep one of the two");
            program.parameters.push_back(
                read_program_parameter(key, value, entry.at("grid").at(key).items()));
            values.push_back(program.parameters.back().shown);
        }
        config.candidates.emplace_back(std::move(program));
    }
}

void name_grid(MethodConfig& method, const JsonValue& entry) {
    for (const Setting& setting : method.points[0]) method.grid.push_back(setting.name);
    std::size_t combinations = 1;
    for (std::size_t axis = 0; axis < method.grid.size(); ++axis)
        combinations *= grid_values(method, axis).size();
    if (combinations != method.candidates.size()) entry.at("grid").fail("lists a value twice", "remove one");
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
    if (const auto reason = why_not(*tuning.metric, true, score_kind_of(method))) {
        tune->fail(fmt::format("{} {}", tuning.metric->key, *reason), "tune by another \"metric\"");
    }
    return tuning;
}

/// It goes into the tables as it is, so it must not reach beyond its cell.
std::string read_latex_name(const JsonValue& value) {
    const std::string source = value.name();
    int depth = 0;
    bool in_math = false;
    bool whole = printable(source) == source;
    for (std::size_t at = 0; whole && at < source.size(); ++at) {
        const char sign = source[at];
        if (sign == '\\') whole = ++at < source.size() && source[at] != '\\';
        if (sign == '$') in_math = !in_math;
        depth += sign == '{' ? 1 : sign == '}' ? -1 : 0;
        whole = whole && depth >= 0 && sign != '%' && sign != '&' && sign != '#';
    }
    if (!whole || depth != 0 || in_math) {
        value.fail("has an unmatched brace or $, a line break, a control character, or a bare %, & or #",
                   R"(write it like "\\textsc{Mine}$_\\alpha$", with each backslash doubled)");
    }
    return value.name();
}

ScoreKind source_scores(const MethodSource& source) {
    if (const auto* settings = std::get_if<MethodSettings>(&source)) return settings->scores();
    if (const auto* program = std::get_if<OutsideProgram>(&source)) return program->scores;
    if (const auto* own = std::get_if<OwnCandidate>(&source)) return own->scores;
    if (const auto* imported = std::get_if<ImportedPredictions>(&source)) return imported->scores;
    return ScoreKind::none;
}

}  // namespace

std::vector<std::string> with_common_keys(std::vector<std::string> keys) {
    keys.insert(keys.begin(), "name");
    keys.insert(keys.end(), {"skip", "latex"});
    return keys;
}

MethodConfig read_method(const JsonValue& entry, const fs::path& folder, const Metric& first_metric,
                         const OwnMethod* own) {
    if (entry.is_text() && own != nullptr) return {.name = own->name, .candidates = {OwnCandidate{*own}}};
    if (entry.is_text()) return default_method(read_method_name(entry).name);
    if (!entry.is_object()) entry.fail("must be a method's name or an object in { }");
    MethodConfig method{.points = {}};
    if (own != nullptr) {
        entry.allow_keys(own->with_parameters ? with_common_keys({"parameters", "grid", "tune", "seeds"})
                                              : with_common_keys({"seeds"}));
        add_given_candidates(method, entry, OwnCandidate{*own});
    } else if (entry.find("command") || entry.find("python")) {
        add_given_candidates(method, entry, read_program(entry, folder));
    } else if (entry.find("predictions")) {
        method = {.candidates = {read_imported(entry, folder)}};
    } else if (entry.find("quoted")) {
        method = {.candidates = {read_quoted_column(entry, folder)}};
    } else {
        add_built_in_candidates(method, entry);
    }
    name_grid(method, entry);
    method.tuning = read_tuning(entry, method, first_metric);
    if (const auto seeds = entry.find("seeds")) method.seeds = seeds->whole_number(1, max_seeds);
    if (const auto latex = entry.find("latex")) method.latex = read_latex_name(*latex);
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
    const MethodConfig blank{entry.name,   entry.grid, {},          {},
                             std::nullopt, entry.skip, entry.seeds, entry.latex};
    std::vector<MethodConfig> methods;
    for (std::size_t i = 0; i < entry.candidates.size(); ++i) {
        MethodConfig& point = methods.emplace_back(blank);
        point.name += "(" + join(mapped(entry.points[i], setting_text), " ") + ")";
        point.candidates = {entry.candidates[i]};
        point.points = {entry.points[i]};
    }
    return methods;
}

std::span<const ProgramParameter> given_parameters(const MethodSource& source) {
    if (const auto* program = std::get_if<OutsideProgram>(&source)) return program->parameters;
    if (const auto* own = std::get_if<OwnCandidate>(&source)) return own->parameters;
    return {};
}

std::vector<Setting> settings_of(const MethodConfig& method, std::size_t candidate) {
    const MethodSource& source = method.candidates[candidate];
    std::vector<Setting> settings = mapped(given_parameters(source), &ProgramParameter::shown);
    if (const auto* built_in = std::get_if<MethodSettings>(&source)) {
        for (const Setting& setting : built_in->settings()) {
            const std::vector<Setting>& point = method.points[candidate];
            const auto in_grid = std::ranges::find(point, setting.name, &Setting::name);
            settings.push_back(in_grid != point.end() ? *in_grid : setting);
        }
    }
    return settings;
}

std::vector<Setting> fixed_settings(const MethodConfig& method) {
    std::vector<Setting> fixed = settings_of(method, 0);
    std::erase_if(fixed, [&](const Setting& setting) {
        if (is_among(setting.name, method.grid)) return true;
        return std::ranges::any_of(method.candidates, [&](const MethodSource& source) {
            const auto* built_in = std::get_if<MethodSettings>(&source);
            const BoundParameter* own = built_in != nullptr ? built_in->find(setting.name) : nullptr;
            return built_in != nullptr && (own == nullptr || own->value != setting.value);
        });
    });
    return fixed;
}

std::vector<ParameterValue> grid_values(const MethodConfig& method, std::size_t axis) {
    std::vector<ParameterValue> values;
    for (std::size_t i = 0; i < method.candidates.size(); ++i) {
        const ParameterValue& value = method.points[i][axis].value;
        if (!is_among(value, values)) values.push_back(value);
    }
    return values;
}

std::size_t seeds_of(const MethodConfig& method, std::size_t protocol_seeds) {
    const MethodSource& source = method.candidates.front();
    const auto* settings = std::get_if<MethodSettings>(&source);
    // Tuning draws its inner folds.
    const bool fixed = (settings != nullptr && settings->is_deterministic() && !method.tuning) ||
                       std::holds_alternative<ImportedPredictions>(source) ||
                       std::holds_alternative<QuotedColumn>(source);
    return fixed ? 1 : method.seeds.value_or(protocol_seeds);
}

ScoreKind score_kind_of(const MethodConfig& method) {
    ScoreKind weakest = ScoreKind::probability;
    for (const MethodSource& source : method.candidates) weakest = std::min(weakest, source_scores(source));
    return weakest;
}

}  // namespace mdcbench
