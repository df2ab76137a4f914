#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/support/json.hpp"
#include "experiments/suite/config/config.hpp"

namespace mdcbench {
namespace {

// A program gets its parameters in the order in which they are written, so a rerun must keep it.
using nlohmann::ordered_json;

/// Whole numbers have no decimal point, since Python tells 3 from 3.0.
nlohmann::json plain_value_json(const ParameterValue& value) {
    const auto* number = std::get_if<double>(&value);
    if (number != nullptr && *number == std::floor(*number) && std::abs(*number) <= 0x1p53) {
        return std::llround(*number);
    }
    return value_json(value);
}

/// The parameters outside the grid that all candidates have, with one value.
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

/// As the config has it, where `setting` is of the candidate's parameters.
ordered_json given_json(const MethodSource& candidate, const Setting& setting) {
    for (const ProgramParameter& parameter : given_parameters(candidate)) {
        if (parameter.shown.name == setting.name) return ordered_json::parse(parameter.json);
    }
    const auto* settings = std::get_if<MethodSettings>(&candidate);
    const BoundParameter* bound = settings != nullptr ? settings->find(setting.name) : nullptr;
    if (bound != nullptr && bound->parameter.type == ParameterType::any) return bound->json();
    return plain_value_json(setting.value);
}

ordered_json quoted_json(const QuotedColumn& quoted) {
    ordered_json entry{{"quoted", quoted.source}};
    if (!quoted.column.empty()) entry["method"] = quoted.column;
    if (quoted.figures.name.empty()) {
        entry["citation"] = quoted.figures.citation;
        entry["same_folds"] = quoted.figures.folds == SourceFolds::suite;
    }
    return entry;
}

ordered_json source_json(const MethodConfig& method) {
    const MethodSource& source = method.candidates[0];
    ordered_json fixed = ordered_json::object();
    for (const Setting& setting : fixed_settings(method)) fixed[setting.name] = given_json(source, setting);
    if (const auto* settings = std::get_if<MethodSettings>(&source)) {
        fixed["method"] = settings->entry().name;
        return fixed;
    }
    if (const auto* own = std::get_if<OwnCandidate>(&source))
        return {{"version", own->version}, {"parameters", fixed}};
    if (const auto* quoted = std::get_if<QuotedColumn>(&source)) return quoted_json(*quoted);
    const std::string& scores = name_of(score_kind_of(method), score_kind_names);
    if (const auto* imported = std::get_if<ImportedPredictions>(&source)) {
        return {{"predictions", imported->folder.string()}, {"scores", scores}};
    }
    const auto& program = std::get<OutsideProgram>(source);
    ordered_json entry{{"files", program.files},
                       {"parameters", fixed},
                       {"time_limit", program.time_limit},
                       {"scores", scores}};
    entry.update(
        program.python.empty()
            ? ordered_json{{"command", program.command}, {"format", name_of(program.format, feature_formats)}}
            : ordered_json{{"python", program.python}, {"sparse", program.sparse}});
    return entry;
}

ordered_json method_config_json(const MethodConfig& method) {
    ordered_json entry = source_json(method);
    entry["name"] = method.name;
    for (std::size_t axis = 0; axis < method.grid.size(); ++axis) {
        for (const ParameterValue& value : grid_values(method, axis)) {
            std::size_t first = 0;
            while (method.points[first][axis].value != value) ++first;
            entry["grid"][method.grid[axis]].push_back(
                given_json(method.candidates[first], method.points[first][axis]));
        }
    }
    if (!method.skip.datasets.empty())
        entry["skip"] = {{"datasets", method.skip.datasets}, {"why", method.skip.why}};
    if (method.seeds) entry["seeds"] = *method.seeds;
    if (!method.latex.empty()) entry["latex"] = method.latex;
    if (method.tuning) entry["tune"] = {{"folds", method.tuning->folds}, {"metric", method.tuning->metric}};
    if (method.tuning && method.tuning->rows > 0) entry["tune"]["rows"] = method.tuning->rows;
    return entry;
}

}  // namespace

std::string config_text(const Config& config) {
    ordered_json root{
        {"name", config.name},
        {"description", config.description},
        {"protocol", protocol_json(config.protocol)},
        {"datasets",
         mapped(config.datasets, [&](const auto& set) { return dataset_to_json(set, config.folder); })},
        {"methods", mapped(config.methods, method_config_json)},
        {"metrics", keys_of(config.metrics)},
        {"comparisons", mapped(config.comparisons, comparison_entry_json)},
        {"figures", mapped(config.figures, figure_request_json)}};
    return pretty_json(root);
}

}  // namespace mdcbench
