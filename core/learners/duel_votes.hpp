#pragma once

#include <cstddef>
#include <span>

// Every two classes a < b of a target duel, in lexicographic order. A value of 0 or more votes for a, and any
// other for b.

namespace mdcbench {

[[nodiscard]] inline std::size_t duels_among(std::size_t classes) {
    return classes * (classes - 1) / 2;
}

/// A class scores its votes, except that two classes score their duel's value, as (s, -s).
/// values: one for each duel. scores: one for each class, all 0.
inline void count_duels(std::span<const double> values, std::span<double> scores) {
    if (scores.size() == 2) {
        scores[0] = values[0];
        scores[1] = -values[0];
        return;
    }
    auto value = values.begin();
    for (std::size_t a = 0; a < scores.size(); ++a) {
        for (std::size_t b = a + 1; b < scores.size(); ++b) scores[*value++ >= 0 ? a : b] += 1;
    }
}

}  // namespace mdcbench
