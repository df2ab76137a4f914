#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "experiments/run/plan/fresh.hpp"
#include "experiments/run/plan/plan.hpp"

namespace mdcbench {

/// What is left to do of some units.
struct Workload {
    std::vector<UnitAddress> pending;  ///< in the order given
    std::size_t reused = 0;
    std::size_t damaged = 0;  ///< pending units whose stored file cannot be used
};

/// Looks the units up in the store.
[[nodiscard]] Workload survey_store(const Plan& plan, const std::vector<UnitAddress>& units,
                                    const UnitStore& store, const Fresh& fresh = {});

struct Progress {
    std::size_t done = 0;
    std::size_t total = 0;
    std::optional<double> seconds_left;
};

/// Called from the working threads, one call at a time.
struct RunListener {
    std::function<void(const Progress&)> on_progress = [](const Progress&) {};
    std::function<void(const UnitAddress&, const std::string& reason)> on_failure = [](const UnitAddress&,
                                                                                       const std::string&) {};
};

/// Runs `units`, which keep the plan's order, and stores each in `folder` as it ends. A unit that fails does
/// not stop the others. One that cannot be stored does: this then throws std::runtime_error.
void run_units(const Plan& plan, const std::vector<UnitAddress>& units, const std::filesystem::path& folder,
               const RunListener& listener = {});

/// Where the output of a unit's outside program goes.
[[nodiscard]] std::filesystem::path log_path(const Plan& plan, const UnitAddress& unit,
                                             const std::filesystem::path& folder);

}  // namespace mdcbench
