#include "core/table/encoding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "core/support/archive_texts.hpp"
#include "core/support/limits.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

/// Scaled test values are not clipped to [0, 1], but stay small enough to square in single precision.
constexpr double largest_scaled = 1e15;
/// A sparse column with at most this share of non-zero cells is not shifted, so that it stays sparse.
constexpr double unshifted_density = 0.1;

double scaled_number(const FeatureCode& code, double x) {
    if (code.end == code.origin) return 0;
    const double half = std::isfinite(code.end - code.origin) ? 1 : 0.5;
    const double scaled = (x * half - code.origin * half) / (code.end * half - code.origin * half);
    return std::clamp(scaled, -largest_scaled, largest_scaled);
}

void fit_numbers(FeatureCode& code, const Column& column, const RowSelection& rows, bool scales) {
    double least = std::numeric_limits<double>::infinity();
    double most = -least;
    long double sum = 0;  // its range holds the sum of any doubles
    std::size_t stored = 0;
    std::size_t missing = 0;
    rows.for_each_stored(column, [&](std::size_t, double value) {
        ++stored;
        if (is_missing(value)) {
            ++missing;
            return;
        }
        least = std::min(least, value);
        most = std::max(most, value);
        sum += value;
    });
    code.marks_missing = missing > 0;
    if (missing == rows.size()) {
        if (scales) code.end = code.origin;
        return;
    }
    if (stored < rows.size()) {
        least = std::min(least, 0.0);
        most = std::max(most, 0.0);
    }
    code.mean =
        std::clamp(static_cast<double>(sum / static_cast<long double>(rows.size() - missing)), least, most);
    code.least = least;
    code.most = most;
    if (!scales) return;
    const bool unshifted =
        static_cast<double>(stored) <= unshifted_density * static_cast<double>(rows.size());
    code.origin = unshifted ? 0 : least;
    code.end = unshifted ? std::max(most, -least) : most;
}

void fit_categories(FeatureCode& code, const Column& column, const RowSelection& rows, Scaling scaling) {
    std::vector<bool> occurs(column.categories.size());
    std::size_t stored = 0;
    rows.for_each_stored(column, [&](std::size_t, double value) {
        ++stored;
        if (is_missing(value)) {
            code.marks_missing = true;
        } else {
            occurs[static_cast<std::size_t>(value)] = true;
        }
    });
    if (column.declared && scaling == Scaling::fold) {
        code.categories = column.categories;
        return;
    }
    if (stored < rows.size()) occurs.front() = true;
    std::vector<std::string> names;
    for (std::size_t c = 0; c < occurs.size(); ++c) {
        if (occurs[c]) names.push_back(column.categories[c]);
    }
    for (const std::size_t c : category_order(names)) code.categories.push_back(names[c]);
}

/// Gives the non-zero entries for the cells of one column.
class CellEncoder {
public:
    CellEncoder(const FeatureCode& code, const Column& column) : code_(code) {
        if ((code.kind == ColumnKind::nominal) != (column.kind == ColumnKind::nominal)) {
            throw std::invalid_argument("a column is not of the kind that the encoding was fitted on");
        }
        if (code.kind != ColumnKind::nominal) return;
        std::unordered_map<std::string_view, std::size_t> places;
        for (const std::string& name : code.categories) places.emplace(name, places.size());
        for (const std::string& name : column.categories) {
            const auto found = places.find(name);
            columns_.push_back(found == places.end() ? none : column_of(found->second));
        }
        columns_.push_back(code.marks_missing ? column_of(code.categories.size()) : none);
    }

    /// Calls emit(column within the feature, value), by rising column.
    template <typename Emit>
    void encode(double value, const Emit& emit) const {
        const bool missing = is_missing(value);
        if (code_.kind == ColumnKind::nominal) {
            const std::size_t column = missing ? columns_.back() : columns_[static_cast<std::size_t>(value)];
            if (column != none) emit(column, 1.0);
            return;
        }
        if (const double x = scaled_number(code_, missing ? code_.mean : value); x != 0) emit(0, x);
        if (missing && code_.marks_missing) emit(1, 1.0);
    }

    [[nodiscard]] bool keeps_zero() const {
        bool kept = true;
        encode(0, [&](std::size_t, double) { kept = false; });
        return kept;
    }

private:
    static constexpr std::size_t none = std::numeric_limits<std::size_t>::max();

    [[nodiscard]] std::size_t column_of(std::size_t value) const {
        if (code_.width() > 1) return value;
        return value == 1 ? 0 : none;
    }

    const FeatureCode& code_;
    std::vector<std::size_t> columns_;  // per category of the table's column, then for a missing cell
};

/// Calls emit(row, column, value) for each non-zero entry of X; a row's entries come by rising column.
template <typename Emit>
void for_each_entry(const std::vector<FeatureCode>& codes, const Table& table, const RowSelection& rows,
                    const Emit& emit) {
    std::size_t first = 0;
    for (std::size_t f = 0; f < codes.size(); ++f) {
        const CellEncoder encoder(codes[f], table.columns[f]);
        const auto visit = [&](std::size_t i, double value) {
            encoder.encode(value, [&](std::size_t j, double x) { emit(i, first + j, x); });
        };
        if (encoder.keeps_zero()) {
            rows.for_each_stored(table.columns[f], visit);
        } else {
            rows.for_each(table.columns[f], visit);
        }
        first += codes[f].width();
    }
}

/// 0 stands for nothing, and 1 and 2 for the two values.
template <typename Enum>
std::size_t choice_number(std::optional<Enum> choice) {
    return choice ? static_cast<std::size_t>(*choice) + 1 : 0;
}

template <typename Enum>
std::optional<Enum> read_choice(ArchiveReader& archive) {
    const std::size_t number = archive.read_size();
    ArchiveReader::require(number <= 2, "a feature's spelling");
    return number == 0 ? std::nullopt : std::optional(static_cast<Enum>(number - 1));
}

void save_range_and_spelling(ArchiveWriter& archive, const FeatureCode& code) {
    archive.write_number(code.least);
    archive.write_number(code.most);
    archive.write_size(code.spelling ? 1 : 0);
    if (!code.spelling) return;
    archive.write_size(choice_number(code.spelling->decimal));
    archive.write_size(choice_number(code.spelling->dates));
    archive.write_size(code.spelling->percent ? 1 : 0);
    write_texts(archive, code.spelling->missing);
}

void load_range_and_spelling(ArchiveReader& archive, FeatureCode& code) {
    code.least = archive.read_number();
    code.most = archive.read_number();
    ArchiveReader::require(code.least <= code.most, "a feature's range");
    if (archive.read_size() == 0) return;
    code.spelling = Spelling{.decimal = read_choice<DecimalMark>(archive),
                             .dates = read_choice<DateOrder>(archive),
                             .percent = archive.read_size() != 0,
                             .missing = read_texts(archive)};
}

/// Format 1 has the scale alone. One from 0 may be of a column left unshifted, and 0 to 1 of one left
/// unscaled.
void infer_range(FeatureCode& code) {
    if (code.kind == ColumnKind::nominal || code.end <= code.origin || (code.origin == 0 && code.end == 1))
        return;
    code.least = code.origin == 0 ? -code.end : code.origin;
    code.most = code.end;
}

FeatureCode load_feature_code(ArchiveReader& archive, std::size_t format) {
    FeatureCode code{.name = archive.read_text()};
    const std::size_t kind = archive.read_size();
    ArchiveReader::require(kind <= static_cast<std::size_t>(ColumnKind::nominal), "a feature's type");
    code.kind = static_cast<ColumnKind>(kind);
    code.origin = archive.read_number();
    code.end = archive.read_number();
    code.mean = archive.read_number();
    ArchiveReader::require(std::isfinite(code.origin) && std::isfinite(code.end) && std::isfinite(code.mean),
                           "a feature's scale");
    code.marks_missing = archive.read_size() != 0;
    std::unordered_set<std::string> seen;
    for (std::size_t left = archive.read_count(); left > 0; --left) {
        const bool distinct = seen.insert(code.categories.emplace_back(archive.read_text())).second;
        ArchiveReader::require(distinct && code.kind == ColumnKind::nominal, "a feature's categories");
    }
    if (format == 1) {
        infer_range(code);
    } else {
        load_range_and_spelling(archive, code);
    }
    return code;
}

}  // namespace

std::size_t FeatureCode::width() const {
    const std::size_t extra = marks_missing ? 1 : 0;
    if (kind != ColumnKind::nominal) return 1 + extra;
    const std::size_t values = categories.size() + extra;
    return values > 2 ? values : values / 2;
}

Encoding::Encoding(const LabelledTable& data, std::span<const std::size_t> rows, Scaling scaling)
    : scales_(!data.encoded) {
    const RowSelection selection(data.features, rows);
    for (const Column& column : data.features.columns) {
        FeatureCode& code = features_.emplace_back(
            FeatureCode{.name = column.name, .kind = column.kind, .spelling = column.spelling});
        if (column.kind == ColumnKind::nominal) {
            fit_categories(code, column, selection, scaling);
            continue;
        }
        fit_numbers(code, column, selection, scales_);
    }
    if (cols() > max_columns) {
        throw InputError({.cause = fmt::format("the features encode to {} columns, beyond the limit of {}",
                                               cols(), max_columns),
                          .cure = "leave out the features with the most categories (--ignore)"});
    }
    std::size_t entries = 0;
    for_each_entry(features_, data.features, selection, [&](std::size_t, std::size_t, double) { ++entries; });
    sparse_ = 3 * entries < rows.size() * cols();
}

Encoding Encoding::refitted(const Table& table, std::span<const std::size_t> rows) const {
    const RowSelection selection(table, rows);
    Encoding result = *this;
    for (std::size_t f = 0; f < features_.size(); ++f) {
        if (features_[f].kind == ColumnKind::nominal) continue;
        FeatureCode& code = result.features_[f] = {.name = features_[f].name, .kind = features_[f].kind};
        fit_numbers(code, table.columns[f], selection, scales_);
        code.marks_missing = features_[f].marks_missing;
    }
    return result;
}

Encoding Encoding::load(ArchiveReader& archive, std::size_t format) {
    Encoding encoding;
    encoding.sparse_ = archive.read_size() != 0;
    for (std::size_t left = archive.read_count(); left > 0; --left) {
        encoding.features_.push_back(load_feature_code(archive, format));
    }
    ArchiveReader::require(!encoding.features_.empty() && encoding.cols() <= max_columns,
                           "the number of features");
    return encoding;
}

void Encoding::save(ArchiveWriter& archive) const {
    archive.write_size(sparse_ ? 1 : 0);
    archive.write_size(features_.size());
    for (const FeatureCode& code : features_) {
        archive.write_text(code.name);
        archive.write_size(static_cast<std::size_t>(code.kind));
        for (const double number : {code.origin, code.end, code.mean}) archive.write_number(number);
        archive.write_size(code.marks_missing ? 1 : 0);
        write_texts(archive, code.categories);
        save_range_and_spelling(archive, code);
    }
}

std::size_t Encoding::cols() const {
    std::size_t count = 0;
    for (const FeatureCode& code : features_) count += code.width();
    return std::max<std::size_t>(count, 1);
}

std::vector<std::string> Encoding::column_names() const {
    std::vector<std::string> names;
    for (const FeatureCode& code : features_) {
        std::vector<std::string> own;
        if (code.kind != ColumnKind::nominal) own.push_back(code.name);
        for (const std::string& category : code.categories) own.push_back(code.name + "=" + category);
        if (code.marks_missing) own.push_back(code.name + " (missing)");
        names.insert(names.end(), own.end() - static_cast<std::ptrdiff_t>(code.width()), own.end());
    }
    names.resize(cols(), "(constant)");
    return names;
}

Features Encoding::apply(const Table& table, std::span<const std::size_t> rows) const {
    if (table.columns.size() != features_.size()) {
        throw std::invalid_argument("the table lacks the columns that the encoding was fitted on");
    }
    const RowSelection selection(table, rows);
    if (!sparse_) {
        require_memory(static_cast<double>(rows.size() * cols() * sizeof(double)), "encoding the features");
        Matrix<double> x(rows.size(), cols());
        for_each_entry(features_, table, selection,
                       [&](std::size_t i, std::size_t j, double v) { x(i, j) = v; });
        return Features(std::move(x));
    }
    SparseRows x{.cols = cols(), .starts = std::vector<std::size_t>(rows.size() + 1)};
    for_each_entry(features_, table, selection,
                   [&](std::size_t i, std::size_t, double) { ++x.starts[i + 1]; });
    std::partial_sum(x.starts.begin(), x.starts.end(), x.starts.begin());
    require_memory(static_cast<double>(x.starts.back() * (sizeof(double) + sizeof(std::uint32_t))),
                   "encoding the features");
    x.columns.resize(x.starts.back());
    x.values.resize(x.starts.back());
    std::vector<std::size_t> next = x.starts;
    for_each_entry(features_, table, selection, [&](std::size_t i, std::size_t j, double value) {
        x.columns[next[i]] = static_cast<std::uint32_t>(j);
        x.values[next[i]++] = value;
    });
    return Features(std::move(x));
}

}  // namespace mdcbench
