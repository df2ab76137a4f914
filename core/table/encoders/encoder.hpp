#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/support/warning.hpp"
#include "core/table/reduced_view.hpp"
#include "core/table/table.hpp"
#include "mdcbench/archive.hpp"

namespace mdcbench {

/// Which rows an encoding is fitted on.
enum class Scaling {
    dataset,  ///< all of them; a nominal feature keeps the values that occur, sorted
    fold,     ///< the training rows; a nominal feature keeps the values that its file declares, if any
};

/// Receives the non-zero entries of X. It writes them to `dense` if that is set. Otherwise it counts them in
/// `next`, and also writes them to `columns` and `values` if those are set.
struct EntryWriter {
    Matrix<double>* dense = nullptr;
    std::size_t* next = nullptr;  ///< per row, the position of its next entry
    std::uint32_t* columns = nullptr;
    double* values = nullptr;
    std::size_t first_column = 0;  ///< of the feature that is being encoded

    /// `column` counts within the feature. The entries of a row must come in the order of their columns.
    void add(std::size_t row, std::size_t column, double value) const {
        if (dense != nullptr) {
            (*dense)(row, first_column + column) = value;
            return;
        }
        const std::size_t at = next[row]++;
        if (values == nullptr) return;
        columns[at] = static_cast<std::uint32_t>(first_column + column);
        values[at] = value;
    }
};

/// Counts of the cells in one column of new rows that are unlike the training rows.
struct UnusualCells {
    /// Fewer rows than this may all be unusual by chance.
    static constexpr std::size_t enough_rows = 10;

    std::size_t rows = 0;
    std::size_t missing = 0;
    std::size_t outside = 0;  ///< numbers beyond the training range, or categories that training lacked
    std::size_t far = 0;      ///< numbers far beyond the range
    double excess = 0;        ///< by how much the farthest number is beyond it
    std::string example;
};

class Encoder;
using SharedEncoder = std::shared_ptr<const Encoder>;

/// Turns one column of a table into columns of X. It is fitted when it is made, and never changes.
class Encoder {
public:
    Encoder() = default;
    Encoder(const Encoder&) = delete;
    Encoder& operator=(const Encoder&) = delete;
    virtual ~Encoder() = default;

    /// The number of columns of X.
    [[nodiscard]] virtual std::size_t width() const = 0;
    [[nodiscard]] virtual std::vector<std::string> column_names(const std::string& feature) const = 0;
    virtual void encode(const Column& column, const RowSelection& rows, EntryWriter out) const = 0;
    /// An encoder with the same columns whose statistics come from `rows`, for an inner fold. Null if this
    /// one has no statistics to fit again.
    [[nodiscard]] virtual SharedEncoder refitted(const Column& /*column*/,
                                                 const RowSelection& /*rows*/) const {
        return nullptr;
    }
    virtual void save(ArchiveWriter& archive) const = 0;
    /// What a reduced view makes of each of its columns.
    [[nodiscard]] virtual std::vector<InView> in_view() const { return std::vector(width(), InView::kept); }

    /// Whether a training row lacked this feature.
    [[nodiscard]] virtual bool marks_missing() const = 0;
    /// Adds new rows to the counts. The caller counts the rows and the missing cells.
    virtual void count_unusual(const Column& /*column*/, const RowSelection& /*rows*/,
                               UnusualCells& /*cells*/) const {}
    /// A warning, if the counts call for one.
    [[nodiscard]] virtual std::optional<Warning> judge(const std::string& /*feature*/,
                                                       const UnusualCells& /*cells*/) const {
        return std::nullopt;
    }
    /// Whether a row with a value that is none of categories() is like many training rows.
    [[nodiscard]] virtual bool takes_new_values() const { return false; }

    /// A cell as a report shows it; empty if it is missing.
    [[nodiscard]] virtual std::string cell_text(const Column& column, double value) const {
        return column.text(value);
    }
    /// The least and the largest training value, if the values have an order. They are infinite if unknown.
    [[nodiscard]] virtual std::optional<std::pair<double, double>> range() const { return std::nullopt; }
    /// The training rows' categories, if it has any.
    [[nodiscard]] virtual std::vector<std::string> categories() const { return {}; }
    /// The words that it knows, if it encodes free text.
    [[nodiscard]] virtual std::vector<std::string> words() const { return {}; }
};

struct EncoderOptions {
    Scaling scaling = Scaling::fold;
    bool scales = true;  ///< false if the file holds encoded features
};

/// What the file of an encoder gives to the list in encoding.cpp.
struct EncoderKind {
    ColumnKind reads = ColumnKind::numeric;
    Treatment treatment = Treatment::plain;
    std::function<SharedEncoder(const Column&, const RowSelection&, EncoderOptions)> fit;
    /// Reads what Encoder::save wrote in that version of the model file. Throws InputError if it is invalid.
    std::function<SharedEncoder(ArchiveReader&, std::size_t format)> load;
};

/// A date as one number, on which the encoder of its hour, weekday and month builds.
[[nodiscard]] EncoderKind date_encoder();
/// Days as a date, or as a number if no calendar has them.
[[nodiscard]] std::string shown_date(double days);

}  // namespace mdcbench
