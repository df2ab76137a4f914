#pragma once

#include "experiments/suite/config/method_config.hpp"

// The entries of a config's "methods" that are the user's own. Paths are taken from `folder`.
namespace mdcbench {

/// For an entry with the key "command" or "python", without its parameters.
[[nodiscard]] OutsideProgram read_program(const JsonValue& entry, const std::filesystem::path& folder);
/// For one with the key "predictions".
[[nodiscard]] ImportedPredictions read_imported(const JsonValue& entry, const std::filesystem::path& folder);

}  // namespace mdcbench
