#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace mdcbench {

enum class ParameterType {
    boolean,  ///< bool
    integer,  ///< std::size_t
    number,   ///< double
    choice,   ///< std::string, one of the choices
    names,    ///< std::vector<std::string>, choices in the user's order; it may be empty
    word,     ///< std::string, any text
    any,      ///< any JSON, which is handed on: a bool, a std::size_t, a double, or else its any_text
};

/// The value "auto": the method derives the parameter from the training data.
using Automatic = std::monostate;

using ParameterValue =
    std::variant<Automatic, bool, std::size_t, double, std::string, std::vector<std::string>>;

/// The values that an integer or a number may take. Infinity is never among them.
struct Range {
    double lowest = 0;
    double highest = std::numeric_limits<double>::infinity();
    bool excludes_lowest = false;

    [[nodiscard]] static Range at_least(double lowest) { return {.lowest = lowest}; }
    [[nodiscard]] static Range between(double lowest, double highest) { return {lowest, highest}; }
    [[nodiscard]] static Range positive() { return {.excludes_lowest = true}; }
    /// Above 0 and at most 1.
    [[nodiscard]] static Range share() { return {0, 1, true}; }
};

struct Parameter {
    std::string name;
    std::string help;
    ParameterType type = ParameterType::number;
    ParameterValue default_value;      ///< "auto" is a valid value only where it is the default
    Range range;                       ///< integer and number
    std::vector<std::string> choices;  ///< choice and names; for a number, the rules that may stand for it
    /// Set if each choice is a kind of part with parameters of its own: it gives those of one choice, by
    /// their full names, and `choice_help` has a sentence on each choice.
    std::function<std::vector<Parameter>(std::size_t)> parameters_of;
    std::vector<std::string> choice_help;
    bool changes_results = true;
    std::vector<ParameterValue> grid;  ///< what tuning tries if the user gives no grid; mostly empty

    [[nodiscard]] bool allows_auto() const {
        return std::holds_alternative<Automatic>(default_value) && type != ParameterType::any;
    }
    /// The valid values in words, such as "a number above 0".
    [[nodiscard]] std::string valid_values() const;

    /// Both give the canonical value (2.0 for an integer is 2, "NEWTON" is "newton"), or throw an
    /// InputError whose key is the parameter's name. In text, a list's names are separated by commas.
    [[nodiscard]] ParameterValue from_json(const nlohmann::json& given) const;
    [[nodiscard]] ParameterValue from_text(std::string_view given) const;
};

/// A parameter with its value.
struct Setting {
    std::string name;
    ParameterValue value;
    bool operator==(const Setting&) const = default;
};

/// "name=value".
[[nodiscard]] std::string setting_text(const Setting& setting);

/// The forms that Parameter::from_json and Parameter::from_text read back exactly.
[[nodiscard]] nlohmann::json value_json(const ParameterValue& value);
[[nodiscard]] std::string value_json_text(const ParameterValue& value);
[[nodiscard]] std::string value_text(const ParameterValue& value);

/// Any JSON as one word, and back. A text stands as it is, unless it could be taken for something else.
[[nodiscard]] std::string any_text(const nlohmann::json& value);
[[nodiscard]] nlohmann::json any_json(std::string_view text);

}  // namespace mdcbench
