#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/table/labelled_table.hpp"
#include "mdcbench/archive.hpp"
#include "mdcbench/features.hpp"

namespace mdcbench {

/// Which rows an encoding is fitted on.
enum class Scaling {
    dataset,  ///< all of them; a nominal feature keeps the values that occur, sorted
    fold,     ///< the training rows; a nominal feature keeps the values that its file declares, if any
};

/// How one feature becomes columns of X.
struct FeatureCode {
    std::string name;
    ColumnKind kind = ColumnKind::numeric;
    double origin = 0;  ///< a number x becomes (x - origin) / (end - origin), or 0 if the two are equal
    double end = 1;
    double mean = 0;                      ///< stands in for a missing number
    std::vector<std::string> categories;  ///< in the order of their columns
    bool marks_missing = false;           ///< a missing cell has an indicator, or is the last category
    double least =
        -std::numeric_limits<double>::infinity();  ///< of the training numbers; infinite if unknown
    double most = std::numeric_limits<double>::infinity();
    std::optional<Spelling> spelling;  ///< how the training file wrote it, if that is known

    /// The number of columns.
    [[nodiscard]] std::size_t width() const;
};

/// Turns table rows into Features: numbers min-max scaled, categories one-hot, missing cells imputed.
/// It never changes, and may be used from several threads.
class Encoding {
public:
    /// What save() writes. Format 1 lacks each feature's range and spelling.
    static constexpr std::size_t newest_format = 2;

    /// Fits on the listed rows, which must rise: all_rows(n) for Scaling::dataset.
    Encoding(const LabelledTable& data, std::span<const std::size_t> rows, Scaling scaling);
    /// Throws InputError if what it reads is not a valid encoding. `format` is the model file's version.
    [[nodiscard]] static Encoding load(ArchiveReader& archive, std::size_t format = newest_format);
    void save(ArchiveWriter& archive) const;

    /// The same columns, with each number's scale and mean fitted on the listed rows, which must rise.
    [[nodiscard]] Encoding refitted(const Table& table, std::span<const std::size_t> rows) const;

    /// d, the number of encoded columns. If no feature gives one, there is a single column of zeros.
    [[nodiscard]] std::size_t cols() const;
    /// d names: "age", "colour=red", "age (missing)".
    [[nodiscard]] std::vector<std::string> column_names() const;
    /// The original features; each has the next width() columns.
    [[nodiscard]] const std::vector<FeatureCode>& features() const { return features_; }

    /// Encodes the listed rows, which must rise, of a table with the fitted columns in the fitted order
    /// (FeatureStream reads other files). An unseen category gives zeros. The result is sparse if under
    /// a third of the fitted rows' entries were non-zero.
    [[nodiscard]] Features apply(const Table& table, std::span<const std::size_t> rows) const;

private:
    Encoding() = default;

    std::vector<FeatureCode> features_;
    bool sparse_ = false;
    bool scales_ = true;  // false if the file holds encoded features; only a fit needs to know
};

}  // namespace mdcbench
