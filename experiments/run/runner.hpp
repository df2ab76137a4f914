#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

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
    std::function<void(const UnitAddress&, const std::string& reason)> on_failure = [](auto&, auto&) {};
};

/// Runs `units`, which keep the plan's order, and stores each in `folder` as it ends. A unit that fails does
/// not stop the others. One that cannot be stored does: this then throws std::runtime_error.
void run_units(const Plan& plan, const std::vector<UnitAddress>& units, const std::filesystem::path& folder,
               const RunListener& listener = {});

/// Where the output of a unit's outside program goes.
[[nodiscard]] std::filesystem::path log_path(const Plan& plan, const UnitAddress& unit,
                                             const std::filesystem::path& folder);

// What a run tells its user. Names in these texts are already fit for a terminal.

/// The plan for --dry-run: the data sets with their folds, the methods, and the units left to run.
[[nodiscard]] std::string plan_text(const Plan& plan, const Workload& workload);

/// "40 units: 30 reused, 10 to run".
[[nodiscard]] std::string workload_text(const Workload& workload);

/// "12/40 units, about 2 min left".
[[nodiscard]] std::string progress_text(const Progress& progress);

/// "SFAM on Enb, fold 3".
[[nodiscard]] std::string unit_text(const SuiteResults& suite, const UnitAddress& unit);

/// The units' warnings, each once per data set and method, with the folds that gave it.
[[nodiscard]] Warnings unit_warnings(const SuiteResults& suite);

/// The pattern of the paths of the files of predictions in a result folder.
constexpr const char* prediction_files = "predictions/*/*.csv";

/// Writes the stored predictions as predictions/DATASET/METHOD.csv in the result folder: a line per tested
/// row with its fold, its number in the data's file (both from 1), a class name per target, its ids, and any
/// probabilities. Those of an earlier run go.
void write_prediction_files(const Plan& plan, const std::filesystem::path& folder);

}  // namespace mdcbench
