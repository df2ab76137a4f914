#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "experiments/results/suite_results.hpp"

namespace mdcbench {

/// An object with a member per setting. Whole numbers have no decimal point, since Python tells 3 from 3.0.
[[nodiscard]] nlohmann::json settings_object(const std::vector<Setting>& settings);

/// JSON text with a line end. Bytes that are not UTF-8 are replaced.
[[nodiscard]] std::string pretty_json(const nlohmann::json& value);

}  // namespace mdcbench
