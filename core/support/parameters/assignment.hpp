#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/parameters/parameter.hpp"

namespace mdcbench {

/// A value that the user gave for a parameter, not yet checked.
struct Assignment {
    std::string name;  ///< as the user spelt it; a dot leads into a part, as in "learner.cost"
    std::string value;
    bool is_json = false;  ///< else `value` is text as --set takes it

    [[nodiscard]] static Assignment from_json(std::string name, const nlohmann::json& value);
    /// Takes "key=value". Throws InputError on other text.
    [[nodiscard]] static Assignment from_text(std::string_view text);

    /// Throws InputError, with the parameter's name as its key, if the parameter does not take this value.
    [[nodiscard]] ParameterValue checked(const Parameter& parameter) const;

    /// A part may be given with its parameters: {"name": "svm", "cost": 10} or, as text, svm(cost=10).
    /// One of the kind "python" may be {"python": "a:B", "parameters": {"c": 1}}, a:B(c=1) or a:B.
    /// This gives an assignment for the kind, if one is named, and for each parameter; nothing for a value
    /// of another form.
    [[nodiscard]] std::optional<std::vector<Assignment>> members() const;
    /// For a list of parts in either form: the list of their kinds, and "NAME.1.key" for the first's
    /// parameters.
    [[nodiscard]] std::vector<Assignment> listed_parts() const;
    /// The text form of a part with its parameters.
    [[nodiscard]] std::optional<std::string> part_text(std::string_view kind) const;
};

}  // namespace mdcbench
