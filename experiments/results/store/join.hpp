#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "experiments/results/store/unit_store.hpp"

// Shards write no scores. Each leaves the whole suite's plan beside its units, from which they are joined.

namespace mdcbench {

/// `suite` has no units; `units` lists those of all shards.
void save_shard_plan(const SuiteResults& suite, const std::vector<UnitAddress>& units,
                     const UnitStore& store);
/// For a run that has written its own scores, which an older plan must not replace.
void drop_shard_plan(const UnitStore& store);

/// The suite that shards last ran in `folder`, with the units that are stored so far; nothing if none ran.
/// Needs no data and runs nothing. Throws InputError if the plan is damaged or of a newer format.
[[nodiscard]] std::optional<SuiteResults> join_shards(const std::filesystem::path& folder);

/// Throws InputError if a run of the suite `name` into `folder` could replace results that are not its own.
void require_own_folder(const std::filesystem::path& folder, const std::string& name);

}  // namespace mdcbench
