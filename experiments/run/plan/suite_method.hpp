#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/support/cpu_clock.hpp"
#include "experiments/run/plan/folded_dataset.hpp"
#include "experiments/suite/config/method_config.hpp"

namespace mdcbench {

class SharedWork;

/// What the runner lends to one unit. No prediction depends on it.
struct UnitTools {
    std::shared_ptr<SharedWork> shared;
    std::filesystem::path log;  ///< for the output of an outside program
    bool explain = false;       ///< whether a figure needs the model's explanation
};

struct FoldPrediction {
    Prediction prediction;
    UnitSeconds seconds;
    std::vector<std::string> warnings;
    std::vector<Setting> chosen;
    Explanation explanation;
};

struct MethodTraits {
    bool reusable = true;  ///< whether a stored unit with the same identity may stand in for a run
    bool alone = false;    ///< see OwnMethod
    CodeRecord code;

    /// A method that runs alone may work on threads of its own.
    [[nodiscard]] CpuStopwatch::Scope timed_scope() const {
        return alone ? CpuStopwatch::Scope::process : CpuStopwatch::Scope::work;
    }
};

/// Throws std::runtime_error unless it has a valid class, and scores of its kind, for each row and target.
void require_whole(const Prediction& prediction, const FoldTask& task);

/// A column of the tables: anything that turns a fold's task into predictions.
class SuiteMethod {
public:
    SuiteMethod() = default;
    SuiteMethod(const SuiteMethod&) = delete;
    SuiteMethod& operator=(const SuiteMethod&) = delete;
    virtual ~SuiteMethod() = default;

    /// Throws if the unit fails. Several threads may call it at once. The time of another process is credited
    /// to the caller's CpuStopwatch.
    [[nodiscard]] virtual FoldPrediction run(const FoldTask& task, const UnitTools& tools) const = 0;
    /// Everything besides the fold's data and seed that the result depends on, for the unit's key.
    [[nodiscard]] virtual std::string identity(const std::string& dataset, std::size_t fold) const = 0;
    [[nodiscard]] virtual MethodTraits traits() const { return {}; }
    /// See Method::neighbours.
    [[nodiscard]] virtual std::size_t neighbours() const { return 0; }
};

/// For a method that expand_grid gave. Its paths start at `folder`. Null for a quoted column.
[[nodiscard]] std::unique_ptr<const SuiteMethod> make_suite_method(const MethodConfig& method,
                                                                   const std::filesystem::path& folder,
                                                                   const Protocol& protocol);

}  // namespace mdcbench
