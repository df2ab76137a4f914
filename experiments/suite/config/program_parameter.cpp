#include "experiments/suite/config/program_parameter.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/support/lists.hpp"
#include "core/support/text.hpp"

namespace mdcbench {
namespace {

ParameterValue shown_value(const JsonValue& value) {
    const nlohmann::json& raw = value.raw();
    if (value.is_boolean()) return value.boolean();
    if (value.is_text()) return value.text();
    if (raw.is_number_float() || (raw.is_number() && std::abs(value.number()) < 0x1p53))
        return value.number();
    if (value.is_list() &&
        std::all_of(raw.begin(), raw.end(), [](const auto& item) { return item.is_string(); }))
        return value.texts();
    return value.written();
}

}  // namespace

std::string parameters_json(std::span<const ProgramParameter> parameters) {
    std::vector<std::string> parts;
    for (const ProgramParameter& one : parameters)
        parts.push_back(nlohmann::json(one.shown.name).dump() + ':' + one.json);
    return '{' + join(parts, ",") + '}';
}

ProgramParameter read_program_parameter(const std::string& name, const JsonValue& value,
                                        const std::vector<JsonValue>& rivals) {
    ProgramParameter parameter{{name, shown_value(value)}, value.written()};
    const std::string text = value_text(parameter.shown.value);
    if (std::ranges::any_of(rivals, [&](const JsonValue& rival) {
            return value_text(shown_value(rival)) == text && rival.written() != parameter.json;
        })) {
        parameter.shown.value = parameter.json;
    }
    return parameter;
}

}  // namespace mdcbench
