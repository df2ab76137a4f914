#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "mdcbench/method.hpp"

namespace mdcbench {

/// How far probabilities beat the data set's class shares in Brier's score, the squared distance from the
/// true class. The sums are over cases that count as independent: groups, spans of time, or else rows.
struct BrierGain {
    std::size_t cases = 0;
    double of_shares = 0;  ///< the Brier score of the class shares
    double gain = 0;
    double squared_gains = 0;

    /// Whether the gain is three standard errors above 0.
    [[nodiscard]] bool is_beyond_chance() const;
    /// 1 is perfect, and 0 is no better than the shares.
    [[nodiscard]] double skill() const { return of_shares > 0 ? gain / of_shares : 0; }
};

/// One bin of a calibration plot: the predictions whose confidence lies in one tenth of [0, 1].
struct CalibrationBin {
    std::size_t answers = 0;
    std::size_t right = 0;
    double probability = 0;  ///< their sum
};

/// What a method answered for one target's test cells, less the blank ones. Those of several folds add up.
struct ClassTally {
    /// The number of cells by true and answered class.
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> confusion;
    std::array<CalibrationBin, 10> bins;  ///< empty without probabilities, as is `brier`
    BrierGain brier;

    /// One for each target. The class shares are those of `training` and `truth` together.
    [[nodiscard]] static std::vector<ClassTally> of(const Targets& training, const Targets& truth,
                                                    const Prediction& prediction);
    void add(const ClassTally& other);
};

/// The tallies of one method on one data set: over the folds of its first repeat, with its first seed.
struct TallyRecord {
    std::size_t dataset = 0;
    std::size_t method = 0;
    std::vector<ClassTally> targets;
};

}  // namespace mdcbench
