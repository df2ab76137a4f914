#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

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

struct Attempt {
    Prediction prediction;
    UnitSeconds seconds;
    std::vector<std::string> warnings;
    std::vector<Setting> chosen;
    Explanation explanation;
};

/// A column of the tables: anything that turns a fold's task into predictions.
class Predictor {
public:
    Predictor() = default;
    Predictor(const Predictor&) = delete;
    Predictor& operator=(const Predictor&) = delete;
    virtual ~Predictor() = default;

    /// Throws if the unit fails. Several threads may call it at once.
    [[nodiscard]] virtual Attempt run(const FoldTask& task, const UnitTools& tools) const = 0;
    /// Everything besides the fold's data and seed that the result depends on, for the unit's key.
    [[nodiscard]] virtual std::string identity(const std::string& dataset, std::size_t fold) const = 0;
    /// See Method::neighbours.
    [[nodiscard]] virtual std::size_t neighbours() const { return 0; }
};

/// The predictor of a method that expand_grid gave. Its paths start at `folder`.
[[nodiscard]] std::unique_ptr<const Predictor> make_predictor(const MethodConfig& method,
                                                              const std::filesystem::path& folder,
                                                              const Protocol& protocol);

}  // namespace mdcbench
