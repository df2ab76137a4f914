#include "experiments/suite/config/method_config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/support/lists.hpp"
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

const MethodEntry& read_built_in_name(const JsonValue& entry, std::optional<JsonValue> name) {
    if (!name) name = entry.find("name");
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

bool asks_for_tuning(const JsonValue& entry) {
    const std::optional<JsonValue> tune = entry.find("tune");
    return tune && (!tune->is_boolean() || tune->boolean());
}

/// Over the parameters that declare a grid, and that the user has not set.
void add_standard_candidates(MethodConfig& config, const MethodSettings& settings) {
    std::vector<GridAxis<ParameterValue>> axes;
    for (const BoundParameter& one : settings.bound()) {
        if (!one.given && !one.parameter.grid.empty())
            axes.push_back({one.parameter.name, one.parameter.grid});
    }
    for (const GridPoint<ParameterValue>& point : grid_points(std::move(axes))) {
        MethodSettings candidate = settings;
        std::vector<Setting>& values = config.points.emplace_back();
        for (const auto& [name, value] : point) {
            candidate = candidate.with({name, value_text(value)});
            values.push_back({name, value});
        }
        config.candidates.emplace_back(std::move(candidate));
    }
}

void add_built_in_candidates(MethodConfig& config, const JsonValue& entry, const MethodEntry& method,
                             const std::vector<Given>& fixed) {
    if (asks_for_tuning(entry) && !entry.find("grid"))
        return add_standard_candidates(config, settings_from(method, fixed, entry));
    for (const std::vector<Given>& point : read_grid(entry)) {
        std::vector<Given> given = fixed;
        extend(given, point);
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

std::optional<TuningOptions> read_tuning(const JsonValue& entry, const MethodConfig& method,
                                         const Metric& first_metric) {
    if (!asks_for_tuning(entry)) return std::nullopt;
    const std::optional<JsonValue> tune = entry.find("tune");
    TuningOptions tuning{.metric = std::string(first_metric.key)};
    if (!tune->is_boolean()) {
        tune->allow_keys({"folds", "metric", "rows"});
        if (const auto folds = tune->find("folds")) tuning.folds = folds->whole_number(2, max_folds);
        if (const auto metric = tune->find("metric")) tuning.metric = read_metric(*metric).key;
        if (const auto rows = tune->find("rows"))
            tuning.rows = rows->whole_number(tuning.folds, 1'000'000'000);
    }
    if (method.grid.empty()) return std::nullopt;
    if (const auto reason = why_not(metric_named(tuning.metric), true, score_kind_of(method))) {
        tune->fail(fmt::format("{} {}", tuning.metric, *reason), "tune by another \"metric\"");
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

/// Reads the keys that do not decide the candidates.
void read_common_keys(MethodConfig& method, const JsonValue& entry, const Metric& first_metric) {
    name_grid(method, entry);
    method.tuning = read_tuning(entry, method, first_metric);
    if (const auto seeds = entry.find("seeds")) method.seeds = seeds->whole_number(1, max_seeds);
    if (const auto latex = entry.find("latex")) method.latex = read_latex_name(*latex);
    if (entry.find("name") || !std::holds_alternative<MethodSettings>(method.candidates[0]))
        method.name = entry.at("name").name();
}

/// The values that a key gives: those of its list, or else its one value, or one nothing.
std::vector<std::optional<JsonValue>> levels_of(const std::optional<JsonValue>& value) {
    if (!value || !value->is_list()) return {value};
    if (value->items().empty()) value->fail("is empty", "list at least one");
    return mapped(value->items(), [](const JsonValue& item) { return std::optional(item); });
}

/// The entry's method of this kind, over one of its learners. skips_learner: ignore the keys that concern
/// one.
MethodConfig read_built_in_method(const JsonValue& entry, const MethodEntry& kind,
                                  const std::optional<JsonValue>& learner, bool skips_learner) {
    std::vector<Given> fixed = fixed_parameters(entry, kind);
    if (learner) std::ranges::find(fixed, "learner", &Given::first)->second = *learner;
    if (skips_learner)
        std::erase_if(fixed, [](const Given& one) { return one.first.starts_with("learner"); });
    MethodConfig method{.name = kind.name, .points = {}};
    add_built_in_candidates(method, entry, kind, fixed);
    return method;
}

std::string learner_title(const MethodConfig& method, const JsonValue& learner) {
    const std::string name =
        value_text(std::get<MethodSettings>(method.candidates[0]).setting("learner").value);
    return Assignment::from_json("learner", learner.raw()).part_text(name).value_or(name);
}

/// A method for each "method" and "learner" of the entry. Where either is a list, they are named
/// METHOD/LEARNER, and a listed method that takes no learner stands once.
std::vector<MethodConfig> read_built_in_methods(const JsonValue& entry, const Metric& first_metric) {
    const auto is_list = [&](const char* key) { return entry.find(key) && entry.at(key).is_list(); };
    const bool has_factors = is_list("method") || is_list("learner");
    if (const auto name = entry.find("name"); name && is_list("method"))
        name->fail("cannot name a list of methods", "remove it, or give each method an entry");
    if (const auto latex = entry.find("latex"); latex && has_factors)
        latex->fail("cannot name several methods", "remove it, or give each method an entry");
    const std::vector<const MethodEntry*> kinds = mapped(
        levels_of(entry.find("method")), [&](const auto& name) { return &read_built_in_name(entry, name); });
    const auto takes_learner = [](const MethodEntry* kind) {
        return MethodSettings(*kind).find("learner") != nullptr;
    };
    std::vector<MethodConfig> methods;
    for (const MethodEntry* kind : kinds) {
        const bool stands_once =
            is_list("method") && !takes_learner(kind) && std::ranges::any_of(kinds, takes_learner);
        for (const auto& learner : levels_of(stands_once ? std::nullopt : entry.find("learner"))) {
            MethodConfig& method =
                methods.emplace_back(read_built_in_method(entry, *kind, learner, stands_once));
            read_common_keys(method, entry, first_metric);
            if (has_factors && learner) method.name += "/" + learner_title(method, *learner);
            if (method.tuning && !entry.find("name")) method.name += "-tuned";
        }
    }
    return methods;
}

/// For an entry that is no built-in method; else nothing.
std::optional<MethodConfig> read_other_method(const JsonValue& entry, const fs::path& folder,
                                              const OwnMethod* own) {
    MethodConfig method{.points = {}};
    if (own != nullptr) {
        entry.allow_keys(own->with_parameters ? with_common_keys({"parameters", "grid", "tune", "seeds"})
                                              : with_common_keys({"seeds"}));
        add_given_candidates(method, entry, OwnCandidate{*own});
        return method;
    }
    if (entry.find("command") || entry.find("python")) {
        add_given_candidates(method, entry, read_program(entry, folder));
        return method;
    }
    if (entry.find("predictions")) return MethodConfig{.candidates = {read_imported(entry, folder)}};
    if (entry.find("quoted")) return MethodConfig{.candidates = {read_quoted_column(entry, folder)}};
    return std::nullopt;
}

}  // namespace

std::vector<std::string> with_common_keys(std::vector<std::string> keys) {
    keys.insert(keys.begin(), "name");
    keys.insert(keys.end(), {"skip", "latex"});
    return keys;
}

std::vector<MethodConfig> read_methods(const JsonValue& entry, const fs::path& folder,
                                       const Metric& first_metric, const OwnMethod* own) {
    if (entry.is_text() && own != nullptr) return {{.name = own->name, .candidates = {OwnCandidate{*own}}}};
    if (entry.is_text()) return {default_method(read_method_name(entry).name)};
    if (!entry.is_object()) entry.fail("must be a method's name or an object in { }");
    std::optional<MethodConfig> other = read_other_method(entry, folder, own);
    if (other) read_common_keys(*other, entry, first_metric);
    std::vector<MethodConfig> methods =
        other ? std::vector{*other} : read_built_in_methods(entry, first_metric);
    const auto is_tuned = [](const MethodConfig& method) { return method.tuning.has_value(); };
    if (asks_for_tuning(entry) && std::ranges::none_of(methods, is_tuned))
        entry.at("tune").fail("there is nothing to choose from", "add a \"grid\"");
    return methods;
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

std::vector<ParameterValue> grid_values(const MethodConfig& method, std::size_t axis) {
    std::vector<ParameterValue> values;
    for (std::size_t i = 0; i < method.candidates.size(); ++i) {
        const ParameterValue& value = method.points[i][axis].value;
        add_once(values, value);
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
