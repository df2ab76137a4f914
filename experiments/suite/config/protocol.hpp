#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <vector>

#include "core/support/json.hpp"
#include "core/support/parameters/grid.hpp"
#include "core/table/folds.hpp"
#include "experiments/results/handicap.hpp"

namespace mdcbench {

constexpr std::size_t max_folds = 100'000;
constexpr std::size_t max_repeats = 1'000;

/// How the rows of every data set in a suite are split, and how often a method meets each split.
struct Protocol {
    FoldOptions folds;
    bool stored_folds = true;                       ///< a file's own folds win over `folds`
    std::size_t seeds = 1;                          ///< runs of a random method on each fold
    std::optional<double> test_share;               ///< asks for a hold-out split in place of folds
    std::vector<GridAxis<double>> handicap_values;  ///< as far as the config gives any

    /// Every combination of those values. Each data set is run once under each.
    [[nodiscard]] std::vector<Handicap> handicaps() const;
};

/// A config's "protocol". Throws InputError.
[[nodiscard]] Protocol read_protocol(const JsonValue& entry);
[[nodiscard]] nlohmann::json protocol_json(const Protocol& protocol);

}  // namespace mdcbench
