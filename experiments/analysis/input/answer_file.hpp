#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/io/table_reader.hpp"
#include "core/table/column_finder.hpp"
#include "core/table/table.hpp"

namespace mdcbench {

/// A table of true or of predicted classes, read as training reads its targets. Every column is nominal, but
/// for those of the form TARGET=CLASS beside a column TARGET, which are scores.
class AnswerFile {
public:
    /// Throws InputError.
    AnswerFile(TableReader& reader, bool may_have_scores);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::vector<std::string>& header() const { return names_.names(); }
    [[nodiscard]] const Warnings& warnings() const { return warnings_; }
    [[nodiscard]] const Table& table() const { return table_; }
    [[nodiscard]] std::size_t rows() const { return table_.rows; }

    /// Null if the file has no such column.
    [[nodiscard]] const Column* find(const std::string& column) const;
    /// Throws InputError if the file has no such column.
    [[nodiscard]] const Column& column(const std::string& name) const;
    /// Whether the column stands where a data frame puts its index.
    [[nodiscard]] bool is_index(const std::string& column) const;
    /// The columns with the scores of a target's classes, and those classes.
    [[nodiscard]] std::vector<std::pair<std::string, const Column*>> scores_of(
        const std::string& target) const;
    /// Each row's text in the column; a missing cell has none.
    [[nodiscard]] std::vector<std::string> texts(const Column& column) const;
    /// The rows in which one of these columns is filled.
    [[nodiscard]] std::vector<std::size_t> filled_rows(const std::vector<std::string>& columns) const;

    [[noreturn]] void refuse(std::string cause, std::string cure, std::vector<OptionHint> options = {}) const;

private:
    std::string name_;
    NameIndex names_{{}};
    Table table_;
    std::vector<std::size_t> indexes_;
    Warnings warnings_;
};

}  // namespace mdcbench
