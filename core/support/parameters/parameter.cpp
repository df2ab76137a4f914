#include "core/support/parameters/parameter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/support/json.hpp"
#include "core/support/lists.hpp"
#include "core/support/numbers.hpp"
#include "core/support/text.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

using nlohmann::json;

constexpr std::string_view automatic_text = "auto";
constexpr double largest_integer = 1e9;  // far above real use, and low enough that no product overflows

[[noreturn]] void refuse(const Parameter& parameter, const json& given, const std::string& hint = {}) {
    constexpr std::size_t shown_length = 60;
    std::string shown = given.is_object()  ? "an object"
                        : given.is_array() ? "a list"
                                           : given.dump(-1, ' ', true, json::error_handler_t::replace);
    if (shown.size() > shown_length) shown = shown.substr(0, shown_length) + "...";
    throw InputError({.key = parameter.name,
                      .cause = shown + " is not a valid value",
                      .cure = hint.empty() ? "give " + parameter.valid_values() : hint});
}

double checked_number(const Parameter& parameter, const json& given) {
    if (!given.is_number()) refuse(parameter, given);
    const double value = given.get<double>();
    const Range& range = parameter.range;
    const bool high_enough = range.excludes_lowest ? value > range.lowest : value >= range.lowest;
    if (!std::isfinite(value) || !high_enough || value > range.highest) refuse(parameter, given);
    return value == 0 ? 0.0 : value;  // -0 would give a second key for the same result
}

std::size_t checked_integer(const Parameter& parameter, const json& given) {
    const double value = checked_number(parameter, given);
    if (value != std::floor(value)) refuse(parameter, given);
    if (value > largest_integer) refuse(parameter, given, fmt::format("give at most {}", largest_integer));
    return static_cast<std::size_t>(value);
}

std::string checked_choice(const Parameter& parameter, const json& given) {
    if (!given.is_string()) refuse(parameter, given);
    const auto& text = given.get_ref<const std::string&>();
    const auto found = std::ranges::find(parameter.choices, lower_case(text), lower_case);
    if (found != parameter.choices.end()) return *found;
    refuse(parameter, given,
           did_you_mean(text, parameter.choices, "the choices are " + join(parameter.choices, ", ")));
}

std::vector<std::string> checked_names(const Parameter& parameter, const json& given) {
    if (!given.is_array()) refuse(parameter, given);
    return mapped(given, [&](const json& item) { return checked_choice(parameter, item); });
}

json list_from_text(std::string_view text) {
    json list = json::array();
    while (!text.empty()) list.push_back(trim(take_until(text, ',')));
    return list;
}

/// A boolean or a number where the text reads as one, and else the text.
json scalar_from_text(std::string_view text) {
    const std::string lower = lower_case(text);
    if (lower == "true" || lower == "false") return lower == "true";
    const std::optional<double> value = whole_text_as<double>(text);
    if (!value || !std::isfinite(*value)) return text;
    if (*value == std::floor(*value) && std::abs(*value) <= largest_integer) return std::lround(*value);
    return *value;
}

ParameterValue any_value(const json& given) {
    if (given.is_boolean()) return given.get<bool>();
    if (given.is_number_unsigned()) return given.get<std::size_t>();
    if (given.is_number_float()) return given.get<double>();
    return any_text(given);
}

std::string range_in_words(const Range& range) {
    const std::string lowest = exact_number(range.lowest);
    if (std::isinf(range.highest)) return (range.excludes_lowest ? "above " : "of at least ") + lowest;
    return range.excludes_lowest ? fmt::format("above {} and at most {}", lowest, range.highest)
                                 : fmt::format("from {} to {}", lowest, range.highest);
}

}  // namespace

std::string Parameter::valid_values() const {
    if (type == ParameterType::boolean) return "true or false";
    if (type == ParameterType::word) return "a text";
    if (type == ParameterType::any) return "JSON";
    if (type == ParameterType::choice) return "one of " + join(choices, ", ");
    if (type == ParameterType::names) return "a list of names from " + join(choices, ", ");
    return fmt::format("{} {}{}{}", type == ParameterType::integer ? "a whole number" : "a number",
                       range_in_words(range), allows_auto() ? ", or auto" : "",
                       choices.empty() ? "" : " or " + join(choices, " or "));
}

ParameterValue Parameter::from_json(const json& given) const {
    if (allows_auto() && given.is_string() && lower_case(given.get<std::string>()) == automatic_text) {
        return Automatic{};
    }
    if (given.is_string() && type == ParameterType::number &&
        is_among(lower_case(given.get<std::string>()), choices))
        return checked_choice(*this, given);
    if (type == ParameterType::integer) return checked_integer(*this, given);
    if (type == ParameterType::number) return checked_number(*this, given);
    if (type == ParameterType::choice) return checked_choice(*this, given);
    if (type == ParameterType::names) return checked_names(*this, given);
    if (type == ParameterType::any) return any_value(given);
    if (type == ParameterType::word && given.is_string()) return given.get<std::string>();
    if (type == ParameterType::word || !given.is_boolean()) refuse(*this, given);
    return given.get<bool>();
}

ParameterValue Parameter::from_text(std::string_view given) const {
    const std::string_view text = trim(given);
    if (type == ParameterType::names) return from_json(list_from_text(text));
    if (type == ParameterType::any) return from_json(any_json(text));
    const bool is_text = type == ParameterType::choice || type == ParameterType::word;
    return from_json(is_text ? json(text) : scalar_from_text(text));
}

std::string setting_text(const Setting& setting) {
    return setting.name + "=" + value_text(setting.value);
}

json value_json(const ParameterValue& value) {
    return std::visit(
        []<typename T>(const T& held) -> json {
            if constexpr (std::is_same_v<T, Automatic>) {
                return automatic_text;
            } else {
                return held;
            }
        },
        value);
}

std::string value_json_text(const ParameterValue& value) {
    return value_json(value).dump();
}

std::string value_text(const ParameterValue& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
    if (const auto* integer = std::get_if<std::size_t>(&value)) return std::to_string(*integer);
    if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
    if (const auto* choice = std::get_if<std::string>(&value)) return *choice;
    if (const auto* names = std::get_if<std::vector<std::string>>(&value)) return join(*names, ",");
    return std::string(automatic_text);
}

std::string any_text(const json& value) {
    constexpr std::string_view separators = " ()";
    std::string written;
    for (const char sign : one_line_json(value)) {
        const bool separates = separators.find(sign) != std::string_view::npos;
        written += separates ? fmt::format("\\u{:04x}", int{sign}) : std::string(1, sign);
    }
    const auto* text = value.get_ptr<const std::string*>();
    return text != nullptr && written == '"' + *text + '"' && !json::accept(*text) ? *text : written;
}

json any_json(std::string_view text) {
    return json::accept(text) ? json::parse(text) : json(text);
}

}  // namespace mdcbench
