#include "core/table/encoding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "core/support/archive_texts.hpp"
#include "core/support/limits.hpp"
#include "core/support/listed.hpp"
#include "core/support/lists.hpp"
#include "core/table/inner_folds.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {

/// A column goes to the one with its kind and treatment. Model files store positions in this list, so a new
/// encoder is added at its end.
const std::vector<EncoderKind>& encoder_kinds() {
    static const std::vector<EncoderKind> kinds{
        MDCBENCH_LISTED(EncoderKind, number_encoder),   date_encoder(),
        MDCBENCH_LISTED(EncoderKind, category_encoder), MDCBENCH_LISTED(EncoderKind, code_encoder),
        MDCBENCH_LISTED(EncoderKind, text_encoder),     MDCBENCH_LISTED(EncoderKind, calendar_encoder),
        MDCBENCH_LISTED(EncoderKind, cycles_encoder),
    };
    return kinds;
}

namespace {

FeatureCode fit_feature(const Column& column, const RowSelection& rows, EncoderOptions options) {
    const auto takes = [&](const EncoderKind& kind) {
        return kind.reads == column.kind && kind.treatment == column.treatment;
    };
    std::size_t chosen = encoder_kinds().size() - 1;
    while (!takes(encoder_kinds().at(chosen))) --chosen;
    return {column.name, column.kind, column.spelling, chosen,
            encoder_kinds()[chosen].fit(column, rows, options)};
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

void save_feature(ArchiveWriter& archive, const FeatureCode& code) {
    archive.write_text(code.name);
    archive.write_size(code.encoder_kind);
    code.encoder->save(archive);
    // 1 announces a spelling, and 2 one with its last two members.
    const bool in_full = code.spelling && (code.spelling->assumed || !code.spelling->unit.empty());
    archive.write_size(in_full ? 2 : code.spelling ? 1 : 0);
    if (!code.spelling) return;
    archive.write_size(choice_number(code.spelling->decimal));
    archive.write_size(choice_number(code.spelling->dates));
    archive.write_size(code.spelling->percent ? 1 : 0);
    write_texts(archive, code.spelling->missing);
    if (!in_full) return;
    archive.write_text(code.spelling->unit);
    archive.write_size(code.spelling->assumed ? 1 : 0);
}

FeatureCode load_feature(ArchiveReader& archive, std::size_t format) {
    FeatureCode code{.name = archive.read_text(), .encoder_kind = archive.read_size()};
    ArchiveReader::require(code.encoder_kind < encoder_kinds().size(), "a feature's type");
    code.kind = encoder_kinds()[code.encoder_kind].reads;
    code.encoder = encoder_kinds()[code.encoder_kind].load(archive, format);
    const std::size_t announced = format == 1 ? 0 : archive.read_size();
    if (announced == 0) return code;
    code.spelling = Spelling{.decimal = read_choice<DecimalMark>(archive),
                             .dates = read_choice<DateOrder>(archive),
                             .percent = archive.read_size() != 0,
                             .missing = read_texts(archive)};
    if (announced == 1) return code;
    code.spelling->unit = archive.read_text();
    code.spelling->assumed = archive.read_size() != 0;
    return code;
}

}  // namespace

Treatment FeatureCode::treatment() const {
    return encoder_kinds()[encoder_kind].treatment;
}

std::size_t encoded_width(const Column& column, std::size_t rows) {
    const std::vector<std::size_t> all = all_rows(rows);
    return fit_feature(column, RowSelection({rows, {column}}, all), {}).encoder->width();
}

Encoding::Encoding(const LabelledTable& data, std::span<const std::size_t> rows, Scaling scaling) {
    const RowSelection selection(data.features, rows);
    for (const Column& column : data.features.columns)
        features_.push_back(fit_feature(column, selection, {.scaling = scaling, .scales = !data.encoded}));
    if (cols() > max_columns) {
        throw InputError({.cause = fmt::format("the features encode to {} columns, beyond the limit of {}",
                                               cols(), max_columns),
                          .cure = "leave out the features with the most categories",
                          .options = {{"ignore"}}});
    }
    std::vector<std::size_t> entries(rows.size());
    write_entries(data.features, selection, {.next = entries.data()});
    sparse_ = 3 * std::reduce(entries.begin(), entries.end()) < rows.size() * cols();
    set_view();
}

void Encoding::set_view() {
    std::vector<InView> columns;
    for (const FeatureCode& code : features_) extend(columns, code.encoder->in_view());
    if (is_among(InView::dropped, columns)) view_ = std::make_shared<ReducedView>(std::move(columns));
}

Encoding Encoding::refitted(const Table& table, std::span<const std::size_t> rows) const {
    const RowSelection selection(table, rows);
    Encoding result = *this;
    for (std::size_t f = 0; f < features_.size(); ++f) {
        if (auto encoder = features_[f].encoder->refitted(table.columns[f], selection))
            result.features_[f].encoder = std::move(encoder);
    }
    return result;
}

Encoding Encoding::load(ArchiveReader& archive, std::size_t format) {
    Encoding encoding;
    encoding.sparse_ = archive.read_size() != 0;
    for (std::size_t left = archive.read_count(); left > 0; --left) {
        encoding.features_.push_back(load_feature(archive, format));
    }
    ArchiveReader::require(!encoding.features_.empty() && encoding.cols() <= max_columns,
                           "the number of features");
    encoding.set_view();
    return encoding;
}

void Encoding::save(ArchiveWriter& archive) const {
    archive.write_size(sparse_ ? 1 : 0);
    archive.write_size(features_.size());
    for (const FeatureCode& code : features_) save_feature(archive, code);
}

std::size_t Encoding::cols() const {
    std::size_t count = 0;
    for (const FeatureCode& code : features_) count += code.encoder->width();
    return std::max<std::size_t>(count, 1);
}

std::vector<std::string> Encoding::column_names() const {
    std::vector<std::string> names;
    for (const FeatureCode& code : features_) extend(names, code.encoder->column_names(code.name));
    names.resize(cols(), "(constant)");
    return names;
}

std::vector<std::string> Encoding::feature_names() const {
    return mapped(features_, &FeatureCode::name);
}

void Encoding::write_entries(const Table& table, const RowSelection& rows, EntryWriter out) const {
    for (std::size_t f = 0; f < features_.size(); ++f) {
        // A format without dates gives numbers of days, so only categories must agree.
        if ((features_[f].kind == ColumnKind::nominal) != (table.columns[f].kind == ColumnKind::nominal))
            throw std::invalid_argument("a column is not of the kind that the encoding was fitted on");
        features_[f].encoder->encode(table.columns[f], rows, out);
        out.first_column += features_[f].encoder->width();
    }
}

Features Encoding::apply(const Table& table, std::span<const std::size_t> rows) const {
    if (table.columns.size() != features_.size()) {
        throw std::invalid_argument("the table lacks the columns that the encoding was fitted on");
    }
    const RowSelection selection(table, rows);
    if (!sparse_) {
        require_memory(static_cast<double>(rows.size() * cols() * sizeof(double)), "encoding the features");
        Matrix<double> x(rows.size(), cols());
        write_entries(table, selection, {.dense = &x});
        return RowOrigin::with_view(Features(std::move(x)), view_);
    }
    SparseRows x{.cols = cols(), .starts = std::vector<std::size_t>(rows.size() + 1)};
    write_entries(table, selection, {.next = x.starts.data() + 1});
    std::partial_sum(x.starts.begin(), x.starts.end(), x.starts.begin());
    require_memory(static_cast<double>(x.starts.back() * (sizeof(double) + sizeof(std::uint32_t))),
                   "encoding the features");
    x.columns.resize(x.starts.back());
    x.values.resize(x.starts.back());
    std::vector<std::size_t> next = x.starts;
    write_entries(table, selection,
                  {.next = next.data(), .columns = x.columns.data(), .values = x.values.data()});
    return RowOrigin::with_view(Features(std::move(x)), view_);
}

}  // namespace mdcbench
