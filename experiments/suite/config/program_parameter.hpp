#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/support/json.hpp"
#include "core/support/parameters/parameter.hpp"

namespace mdcbench {

/// A parameter of a user's program, of which nothing is known but its JSON.
struct ProgramParameter {
    Setting shown;     ///< for names, tables and curves
    std::string json;  ///< what the program gets: 1.0 stays apart from 1, and an object keeps its order
};

/// `rivals` are the values that a grid lists for it. It is shown so that it differs from each of them.
[[nodiscard]] ProgramParameter read_program_parameter(const std::string& name, const JsonValue& value,
                                                      const std::vector<JsonValue>& rivals = {});

/// One object of them all.
[[nodiscard]] std::string parameters_json(std::span<const ProgramParameter> parameters);

}  // namespace mdcbench
