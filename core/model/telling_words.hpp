#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/model/trained_model.hpp"

namespace mdcbench {

/// A word of a text column that speaks for an answer.
struct TellingWord {
    std::size_t feature = 0;
    std::string word;
    ClassId answer = 0;
    std::size_t rows = 0;  ///< that have the word
    double effect = 0;     ///< how far their answers' probability falls without it, in the mean
};

/// For each target, the words whose deletion matters most in the sum over the listed rows of `features`,
/// greatest first. Only the words that go most with the model's answers are tried, each in a few rows.
[[nodiscard]] std::vector<std::vector<TellingWord>> telling_words(const TrainedModel& trained,
                                                                  const Table& features,
                                                                  std::vector<std::size_t> rows);

}  // namespace mdcbench
