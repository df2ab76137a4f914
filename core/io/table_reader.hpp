#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/io/read.hpp"
#include "core/support/text_input.hpp"
#include "core/table/column_finder.hpp"

namespace mdcbench {

/// A column that a reader is to deliver.
struct ColumnRequest {
    std::size_t index = 0;
    std::optional<ColumnKind> kind;  ///< by default, what the file declares or its cells suggest
    bool target = false;             ///< the reader may pass over a row that has no target
    /// How training read this column. It settles what the cells leave open, unless TextFormat does.
    std::optional<Spelling> spelling;
    bool time = false;  ///< it puts the rows in order, so 2021-Q1 and 2022.10 are dates
};

/// What a file says of itself, besides its cells.
struct FileFacts {
    std::vector<std::string> names;                  ///< of the columns
    std::vector<std::size_t> targets;                ///< the columns that it marks as targets
    std::vector<std::filesystem::path> label_files;  ///< where a file that names its targets may lie
    std::vector<std::size_t> row_labels;             ///< columns that stand where a data frame puts its index
    bool declares_kinds = false;  ///< its header gives each column a kind, so no option mends a cell
    bool encoded = false;
    std::optional<FeatureCounts> feature_counts;  ///< those of the features before they were encoded
    std::vector<Split> folds;
    Warnings warnings;  ///< of a file that is read whole when it is opened
};

struct Batch {
    Table table;                 ///< a column per request
    std::size_t unlabelled = 0;  ///< rows passed over for want of a target
    /// Each row's position among all that were read, from 0. It may be empty if no row was passed over.
    std::vector<std::size_t> places;
    std::vector<double> weights;  ///< one for each row, if the format has a place for them and any is given
};

/// The rows of a file in any format, a batch at a time. Every fault is an InputError.
class TableReader {
public:
    static constexpr std::size_t all = std::numeric_limits<std::size_t>::max();

    explicit TableReader(std::string file) : file_(std::move(file)) {}
    TableReader(const TableReader&) = delete;
    TableReader& operator=(const TableReader&) = delete;
    virtual ~TableReader() = default;

    [[nodiscard]] const std::string& file() const { return file_; }
    [[nodiscard]] const FileFacts& facts() const { return facts_; }
    /// Finds columns by name. When one is not there, its message says what the reader has assumed.
    [[nodiscard]] ColumnFinder finder() const;
    /// Tells the reader which columns the file should have, before finder() and read(). Below a header with
    /// such names, every line that is not blank is a row. A format that does not mention a column of zeros
    /// adds it.
    virtual void expect(std::span<const std::string> /*names*/) {}
    /// The targets that the file marks. A faulty mark throws here, so it does not stop a user who names them.
    [[nodiscard]] virtual std::vector<std::size_t> marked_targets() const { return facts_.targets; }
    /// The next rows, `most` at most; none at the end. A row whose cells are all empty counts, unless a
    /// target is requested or pass_over_empty_rows() was called.
    [[nodiscard]] Batch read(std::span<const ColumnRequest> requests, std::size_t most = all);
    /// What was skipped or assumed so far.
    [[nodiscard]] virtual Warnings warnings() const { return facts_.warnings; }
    void pass_over_empty_rows() { keeps_empty_rows_ = false; }

protected:
    FileFacts facts_;
    bool keeps_empty_rows_ = true;

private:
    /// The columns need not be of the requested kinds yet.
    [[nodiscard]] virtual Batch do_read(std::span<const ColumnRequest> requests, std::size_t most) = 0;

    std::string file_;
};

/// A reader over a table in memory; it fills in the names of `facts`.
class MemoryTableReader : public TableReader {
public:
    MemoryTableReader(Table table, std::string file, FileFacts facts = {});

protected:
    [[nodiscard]] Batch do_read(std::span<const ColumnRequest> requests, std::size_t most) override;

    Table table_;

private:
    std::size_t next_ = 0;
};

/// Opens the file at `path`, whose bytes `source` gives, in the format that its content shows.
[[nodiscard]] std::unique_ptr<TableReader> open_table(ByteSource source, const std::filesystem::path& path,
                                                      const TextFormat& format);

/// All rows and columns of a file.
[[nodiscard]] Table read_table(const std::filesystem::path& path, const TextFormat& format = {});

}  // namespace mdcbench
