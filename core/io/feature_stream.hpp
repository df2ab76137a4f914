#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/io/table_reader.hpp"
#include "core/table/column_finder.hpp"
#include "core/table/encoding.hpp"
#include "core/table/novelty.hpp"

namespace mdcbench {

struct FeatureChunk {
    Features x;
    Table features;  ///< the cells that x encodes
    Table others;    ///< the columns that were asked for beside the features, as text
};

/// Encodes a file's rows for a fitted model, in the file's order and in bounded memory (a MAT file is
/// read whole). Columns are found by name and take their types from the encoding; the others, targets
/// included, are not looked at. Every fault is an InputError.
class FeatureStream {
public:
    static constexpr std::size_t usual_rows = 8192;
    static constexpr std::size_t most_cells = 4'000'000;

    /// `encoding` must outlive the stream. `others`: the numbers of more columns to deliver, from 0.
    FeatureStream(std::unique_ptr<TableReader> reader, const Encoding& encoding,
                  const std::vector<std::size_t>& others = {});

    /// The next rows, or nothing at the end. A wide file gives fewer than `most`, unless that is
    /// TableReader::all.
    [[nodiscard]] std::optional<FeatureChunk> next(std::size_t most = usual_rows);
    /// The reader's warnings so far, and those about columns that are unlike the training rows.
    [[nodiscard]] Warnings warnings() const;

private:
    const Encoding* encoding_;
    std::unique_ptr<TableReader> reader_;
    std::vector<ColumnRequest> requests_;  // the features, then the others
    std::vector<NameIndex> categories_;    // of each feature, to give its cells the spelling of training
    bool lacks_time_ = false;  // the last feature is the time column, which new rows need not have
    std::size_t rows_read_ = 0;
    NoveltyCheck novelty_;
};

}  // namespace mdcbench
