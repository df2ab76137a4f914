#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "experiments/run/plan/folded_dataset.hpp"
#include "experiments/suite/config/method_config.hpp"

namespace mdcbench {

class BorrowedWorkers;
class SharedWork;

/// One unit of work while it runs.
struct RunningUnit {
    FoldTask task;
    std::shared_ptr<SharedWork> shared;
    std::filesystem::path log;  ///< takes the output of a user's program
    bool explain = false;       ///< whether a figure needs the model's explanation
    /// Set by a method that works outside this process: the times of its latest fit and prediction.
    std::optional<UnitSeconds> reported_seconds;
    std::shared_ptr<BorrowedWorkers> workers;  ///< set by a method with Python classes in it
};

/// A column of the tables. Several threads may call its functions at once.
struct SuiteMethod {
    /// The Method that a unit fits. It may refer to the unit, which must outlive it.
    std::function<std::shared_ptr<const Method>(RunningUnit&)> for_unit;
    /// Everything besides the fold's data and seed that the result depends on, for the unit's key.
    std::string identity;
    /// The rest of the identity, for a method whose result depends on a data set's name or on a fold's files.
    std::function<std::string(const std::string& dataset, std::size_t fold)> identity_on_fold;
    std::size_t neighbours = 0;  ///< see Method::neighbours
    bool takes_weights = true;   ///< see Method::takes_weights; a user's program is trusted to
    bool reusable = true;        ///< whether a stored unit with the same identity may stand in for a run
    bool alone = false;          ///< see OwnMethod
    bool logs = false;           ///< whether it writes RunningUnit::log
    CodeRecord code;
    std::vector<std::vector<Setting>> choices;  ///< if it is tuned, the values that each candidate stands for
};

/// One Method for all units.
[[nodiscard]] SuiteMethod in_process(const std::shared_ptr<const Method>& method,
                                     const std::string& identity);

/// For a method that expand_grid gave, after connect_to_python. Its paths start at `folder`. Nothing for a
/// quoted column.
[[nodiscard]] std::optional<SuiteMethod> make_suite_method(const MethodConfig& method,
                                                           const std::filesystem::path& folder,
                                                           const Protocol& protocol);

struct FoldPrediction {
    Prediction prediction;
    UnitSeconds seconds;  ///< tuning counts as fitting
    Warnings warnings;
    std::vector<Setting> chosen;
    Explanation explanation;
};

/// Fits the method on the unit's training rows and predicts its test rows. Throws if either fails.
[[nodiscard]] FoldPrediction fit_and_predict(const SuiteMethod& method, RunningUnit& unit);

}  // namespace mdcbench
