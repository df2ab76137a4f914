#pragma once

#include <memory>
#include <optional>

#include "core/io/table_reader.hpp"
#include "core/model/telling_words.hpp"
#include "core/model/trained_model.hpp"
#include "mdcbench/pipeline.hpp"

namespace mdcbench {

/// Pipeline::explain, with what a report says beside it.
struct Explained {
    Importance importance;
    std::optional<std::size_t> row;
    std::size_t rows = 0;             ///< that were looked at
    std::vector<std::string> unused;  ///< the table's columns, other than targets, that the model never sees

    // Of each target:
    std::vector<double> accuracy;   ///< on those rows; for one row, the probability of its answer
    std::vector<double> commonest;  ///< the share of its commonest class among those rows; not for one row
    std::vector<std::vector<TellingWord>> words;
    std::vector<std::string> answers;  ///< for one row
    std::vector<std::string> cells;    ///< for one row, of each column
};

/// Permutation importance, measured on the probabilities of any model. The encoded columns of a feature are
/// permuted together. Of a long file it takes 5,000 rows at random. Throws InputError.
[[nodiscard]] Explained explain_rows(const TrainedModel& trained, std::unique_ptr<TableReader> reader,
                                     std::optional<std::size_t> row);

}  // namespace mdcbench
