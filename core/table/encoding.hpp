#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/table/encoders/encoder.hpp"
#include "core/table/labelled_table.hpp"
#include "mdcbench/archive.hpp"
#include "mdcbench/features.hpp"

namespace mdcbench {

/// A column of the training table with its fitted encoder.
struct FeatureCode {
    std::string name;
    ColumnKind kind = ColumnKind::numeric;  ///< how a reader is to deliver the column of new rows
    std::optional<Spelling> spelling;       ///< how the training file wrote it, if that is known
    std::size_t encoder_kind = 0;           ///< a position in the list of encoders
    SharedEncoder encoder;

    [[nodiscard]] Treatment treatment() const;
};

/// Turns table rows into Features, with one encoder for each column.
/// It never changes, and may be used from several threads.
class Encoding {
public:
    /// The first version of the model file with the layout that save() writes. Version 1 lacks each feature's
    /// range and spelling.
    static constexpr std::size_t newest_format = 2;

    /// Fits on the listed rows, which must be sorted: all_rows(n) for Scaling::dataset.
    Encoding(const LabelledTable& data, std::span<const std::size_t> rows, Scaling scaling);
    /// Throws InputError if what it reads is not a valid encoding. `format` is the model file's version.
    [[nodiscard]] static Encoding load(ArchiveReader& archive, std::size_t format = newest_format);
    void save(ArchiveWriter& archive) const;

    /// The same columns, with the encoders' statistics fitted on the listed rows, which must be sorted.
    [[nodiscard]] Encoding refitted(const Table& table, std::span<const std::size_t> rows) const;

    /// d, the number of encoded columns. If no feature gives one, there is a single column of zeros.
    [[nodiscard]] std::size_t cols() const;
    /// Null if it would be all of X.
    [[nodiscard]] const ReducedView* reduced_view() const { return view_.get(); }
    /// d names: "age", "colour=red", "age (missing)".
    [[nodiscard]] std::vector<std::string> column_names() const;
    [[nodiscard]] std::vector<std::string> feature_names() const;
    /// The original features; their encoders give the columns of X in this order.
    [[nodiscard]] const std::vector<FeatureCode>& features() const { return features_; }

    /// Encodes the listed rows, which must be sorted, of a table with the fitted columns in the fitted order
    /// (FeatureStream reads other files). The result is sparse if under
    /// a third of the fitted rows' entries were non-zero.
    [[nodiscard]] Features apply(const Table& table, std::span<const std::size_t> rows) const;

private:
    Encoding() = default;
    void set_view();
    void write_entries(const Table& table, const RowSelection& rows, EntryWriter out) const;

    std::vector<FeatureCode> features_;
    bool sparse_ = false;
    std::shared_ptr<const ReducedView> view_;
};

/// The number of columns of X that a feature would give, fitted on all of its `rows`.
[[nodiscard]] std::size_t encoded_width(const Column& column, std::size_t rows);

}  // namespace mdcbench
