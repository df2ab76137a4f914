#include "core/io/csv/column_typing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_set>
#include <utility>

#include "core/io/csv/csv_fields.hpp"
#include "core/io/csv/units.hpp"
#include "core/support/numbers.hpp"
#include "core/support/parallel.hpp"
#include "core/support/phrases.hpp"
#include "core/table/dates.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

using Lines = std::span<const std::size_t>;

/// A column with more distinct numbers than this is a measurement, whatever words it also has.
constexpr std::size_t most_codes = 12;

struct Readings {
    std::optional<double> first;
    std::optional<double> second;
};

Readings number_readings(std::string_view cell) {
    const auto point = written_number(cell, DecimalMark::point);
    const bool marked = cell.find('.') != std::string_view::npos || cell.find(',') != std::string_view::npos;
    return {point, marked ? written_number(cell, DecimalMark::comma) : point};
}

Readings date_readings(std::string_view cell) {
    return {written_date(cell, DateOrder::day_first), written_date(cell, DateOrder::month_first)};
}

/// 08:00-10:00 could be a time with its zone, but in a column that nobody called one of dates it is a span.
Readings likely_date_readings(std::string_view cell) {
    return cell.find(':') <= 2 && cell.find('-') <= 6 ? Readings{} : date_readings(cell);
}

struct Survey {
    NotationTally tally;
    std::size_t words = 0;  ///< cells that are neither readable nor missing
    std::size_t first_word = 0;
    std::unordered_set<std::string_view> some_words;
    std::unordered_set<std::string_view> some_values;
};

/// Stops early once most cells have proved unreadable.
Survey survey_cells(const TextColumn& column, Readings (*read)(std::string_view),
                    const std::string& unit = {}) {
    Survey survey;
    NotationTally& tally = survey.tally;
    for (std::size_t i = 0; i < column.size() && 2 * survey.words <= column.size(); ++i) {
        const std::string_view cell = without_blanks(column.cell(i));
        const auto [first, second] = read(without_unit(cell, unit));
        if (first || second) {
            ++(!second ? tally.first_only : !first ? tally.second_only : tally.either);
            if (first && second && first != second && !tally.ambiguous_row) tally.ambiguous_row = i;
            if (survey.some_values.size() <= most_codes) survey.some_values.insert(cell);
        } else if (!stands_for_no_number(cell)) {
            if (survey.words++ == 0) survey.first_word = i;
            if (survey.some_words.size() <= most_codes) survey.some_words.insert(cell);
        }
    }
    return survey;
}

/// Whether the words among the readable cells are typing errors, rather than a sign of codes or identifiers.
bool words_are_strays(const Survey& survey) {
    const std::size_t readable = survey.tally.readable();
    if (survey.words == 0 || readable <= survey.words) return survey.words == 0 && readable > 0;
    if (survey.words == 1) return true;
    const bool identifiers = survey.some_words.size() > most_codes && 10 * survey.words > readable;
    return survey.some_values.size() > most_codes && !identifiers;
}

std::string cell_in_column(const TextColumn& column, std::size_t row) {
    return fmt::format("{} in column {}", in_quotes(column.cell(row)), in_quotes(column.name));
}

template <typename Read>
std::vector<double> read_values(const TextColumn& column, Lines lines, std::string_view expected,
                                bool other_mark, const Read& read) {
    const auto fault = [&](std::size_t i) {
        InputError::Details details{.line = lines[i],
                                    .cause = fmt::format("{} is not {}", cell_in_column(column, i), expected),
                                    .cure = "correct it, or list it as a mark for a missing cell",
                                    .options = {{"missing"}}};
        if (other_mark) {
            details.cure = "correct it, or set the decimal mark";
            details.options = {{"decimal"}};
        } else if (!column.request.kind) {
            details.cure =
                "correct it, list it as a mark for a missing cell, or list the column as nominal or ignored";
            details.options = {{"missing"}, {"nominal"}, {"ignore"}};
        }
        return InputError(std::move(details));
    };
    std::vector<double> values(lines.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::string_view cell = without_blanks(column.cell(i));
        const std::optional<double> value = read(cell);
        if (!value && !stands_for_no_number(cell)) throw fault(i);
        values[i] = value.value_or(missing_value);
    }
    return values;
}

void read_categories(const TextColumn& text, Column& column) {
    CategoryIndex index(column.categories);
    column.values.reserve(text.size());
    std::string cell;
    for (std::size_t i = 0; i < text.size(); ++i) {
        cell = text.cell(i);
        column.values.push_back(cell.empty() ? missing_value : index.add(cell));
    }
}

/// Whether the column has nothing but digits, some like 0042. An 05 beside a 7 is just a number.
bool holds_padded_codes(const TextColumn& column) {
    constexpr std::size_t surely_a_code = 4;
    std::size_t shortest = std::numeric_limits<std::size_t>::max();
    std::size_t padded = 0;
    for (std::size_t i = 0; i < column.size(); ++i) {
        std::string_view rest = column.cell(i);
        if (stands_for_no_number(rest)) continue;
        const std::string_view digits = take_digits(rest);
        if (!rest.empty()) return false;
        shortest = std::min(shortest, digits.size());
        if (digits.size() > 1 && digits.front() == '0') padded = std::max(padded, digits.size());
    }
    return padded >= surely_a_code || (padded > 0 && shortest >= padded);
}

/// Whether the column has numbers of one length, such as postcodes, and several cells that are masked (330XX)
/// or extended (33021-1234) forms of those.
bool holds_codes_with_variants(const TextColumn& column) {
    constexpr std::size_t shortest_code = 4;
    std::set<std::size_t> lengths;  // of the numbers
    std::set<std::string_view> variants;
    for (std::size_t i = 0; i < column.size() && lengths.size() < 2; ++i) {
        const std::string_view cell = column.cell(i);
        if (stands_for_no_number(cell)) continue;
        std::string_view rest = cell;
        const std::size_t digits = take_digits(rest).size();
        const bool masked = rest.find_first_not_of("Xx*") == std::string_view::npos;
        const bool extended =
            digits > shortest_code && take_symbol(rest, "-") && !take_digits(rest).empty() && rest.empty();
        if (!masked && !extended) return false;
        lengths.insert(masked ? cell.size() : digits);
        if (digits < cell.size()) variants.insert(cell);
    }
    return variants.size() > 1 && lengths.size() == 1 && *lengths.begin() >= shortest_code;
}

/// Writes the cells of a column of times as dates, if all are quarters, months or weeks.
void write_out_periods(TextColumn& column) {
    TextColumn dates{column.name, column.request, column.spelling};
    bool may_be_decimal_years = !column.request.kind;  // until an October such as 2022.10 turns up
    for (std::size_t i = 0; i < column.size(); ++i) {
        const std::string_view cell = column.cell(i);
        const std::optional<double> start = written_period(cell);
        if (!start && !cell.empty()) return;
        if (start && (cell.find('.') != 4 || cell.ends_with(".10"))) may_be_decimal_years = false;
        dates.add(!start ? "" : *start == 0 ? "1970-01-01" : date_text(*start));
    }
    if (!may_be_decimal_years) column = std::move(dates);
}

/// Whether several whole numbers have three digits, and the cells with a `mark` are all smaller than those.
/// That is how thousands look when they are taken for fractions: 870, 995, 1.240.
bool hides_thousands(const TextColumn& column, std::span<const double> values, DecimalMark mark) {
    double largest_fraction = 100;
    std::set<double> large;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (is_missing(values[i])) continue;
        if (column.cell(i).find(mark == DecimalMark::point ? '.' : ',') == std::string_view::npos) {
            if (std::abs(values[i]) < 1000) large.insert(std::abs(values[i]));
        } else {
            largest_fraction = std::max(largest_fraction, std::abs(values[i]));
        }
    }
    return std::distance(large.upper_bound(largest_fraction), large.end()) > 1;
}

InputError ambiguous_number(const TextColumn& column, std::size_t row, Lines lines) {
    return InputError(
        {.line = lines[row],
         .cause = cell_in_column(column, row) + " may have a decimal mark or a thousands separator",
         .cure = "set the decimal mark",
         .options = {{"decimal", "point"}, {"decimal", "comma"}}});
}

/// Whether the numbers have percent signs. Beside 45%, a 45 may be 45% or 4,500%, so all must agree.
bool has_percent_signs(const TextColumn& column, std::span<const double> values, Lines lines) {
    const auto has_sign = [](std::string_view text) {
        return text.find('%') != std::string_view::npos || text.find("％") != std::string_view::npos;
    };
    if (!has_sign(column.text)) return false;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (is_missing(values[i]) || values[i] == 0 || has_sign(column.cell(i))) continue;
        throw InputError({.line = lines[i],
                          .cause = cell_in_column(column, i) + " has no percent sign, though other cells do",
                          .cure = "write the sign in all of them or in none"});
    }
    return true;
}

/// Beside 1:02:30, a 59:10 may be minutes or hours.
void require_one_sort_of_duration(const TextColumn& column, std::span<const double> values, Lines lines) {
    std::optional<std::size_t> unclear;
    bool has_seconds = false;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::string_view cell = column.cell(i);
        if (cell.find_first_not_of("0123456789:") != std::string_view::npos) continue;
        const auto colons = std::ranges::count(cell, ':');
        has_seconds = has_seconds || colons == 2;
        if (colons == 1 && values[i] > 1 && !unclear) unclear = i;
    }
    if (!has_seconds || !unclear) return;
    throw InputError({.line = lines[*unclear],
                      .cause = cell_in_column(column, *unclear) + " may start with minutes or with hours",
                      .cure = "write every duration as hours:minutes:seconds"});
}

}  // namespace

ColumnTyper::Typing ColumnTyper::infer(const TextColumn& column, Lines lines) {
    const std::optional<ColumnKind> kind = column.request.kind;
    if (kind == ColumnKind::nominal ||
        (!kind && !column.request.time && (holds_padded_codes(column) || holds_codes_with_variants(column))))
        return {};
    if (kind == ColumnKind::date) return {ColumnKind::date, survey_cells(column, date_readings).tally};
    const Survey numbers = survey_cells(column, number_readings, column.spelling.unit);
    const CommonUnit common =
        numbers.words > 0 && !column.request.spelling ? common_unit(column) : CommonUnit();
    if (!common.unit.empty()) {
        const Survey amounts = survey_cells(column, number_readings, common.unit);
        const std::size_t values = amounts.some_values.size();
        // A few amounts, such as 4G and 5G, serve well as categories.
        if (kind || (values > most_codes ? common.mixed || words_are_strays(amounts)
                                         : amounts.words == 0 && values > 2 && common.unit.size() > 1))
            return {ColumnKind::numeric, amounts.tally, common.unit};
    }
    if (kind || words_are_strays(numbers))
        return {ColumnKind::numeric, numbers.tally, column.spelling.unit, numbers.words > 0};
    if (const Survey dates = survey_cells(column, likely_date_readings); words_are_strays(dates)) {
        return {ColumnKind::date, dates.tally};
    }
    if (numbers.tally.readable() > numbers.words && numbers.some_words.size() <= most_codes) {
        return {.warning =
                    Warning{.kind = "word_among_numbers",
                            .column = column.name,
                            .count = numbers.words,
                            .text = fmt::format("line {}: a word makes the numbers of column {} nominal",
                                                lines[numbers.first_word], in_quotes(column.name)),
                            .cells = in_quotes(column.cell(numbers.first_word)),
                            .cure = "if it marks a missing cell, say so",
                            .options = {{"missing"}}}};
    }
    return {};
}

void ColumnTyper::note_other_notation(const TextColumn& column, std::string_view notation,
                                      const std::string& option) {
    if (column.spelling.assumed) {
        throw InputError(
            {.cause = fmt::format("column {} has {} here, but the training file left that open "
                                  "and was read the other way",
                                  in_quotes(column.name), notation),
             .cure = "say how this file is written, and train again if the other is written alike",
             .options = {{option}}});
    }
    warnings_.push_back({.kind = "other_notation",
                         .column = column.name,
                         .text = fmt::format("column {} is read with {}, unlike in the training file",
                                             in_quotes(column.name), notation)});
}

std::optional<DecimalMark> ColumnTyper::decimal_mark(const TextColumn& column, const NotationTally& tally,
                                                     Lines lines) {
    if (format_.decimal) return format_.decimal;
    const std::optional<DecimalMark> trained = column.spelling.decimal;
    std::optional<DecimalMark> mark = decimal_marks_.choose(column.name, tally, trained);
    if (!mark && tally.ambiguous_row) {
        const std::size_t row = *tally.ambiguous_row;
        const bool has_comma = column.cell(row).find(',') != std::string_view::npos;
        if (trained || delimiter_ == ';' || (has_comma && delimiter_ != ','))
            throw ambiguous_number(column, row, lines);
        mark = DecimalMark::point;
    }
    if (mark && decimal_marks_.use(column.name, *mark) && trained && mark != trained) {
        note_other_notation(column, mark == DecimalMark::point ? "a decimal point" : "a decimal comma",
                            "decimal");
    }
    return mark;
}

std::optional<DateOrder> ColumnTyper::date_order(const TextColumn& column, const NotationTally& tally,
                                                 Lines lines) {
    if (format_.dates) return format_.dates;
    const std::optional<DateOrder> trained = column.spelling.dates;
    const std::optional<DateOrder> order = date_orders_.choose(column.name, tally, trained);
    if (!order && tally.ambiguous_row) {
        throw InputError({.line = lines[*tally.ambiguous_row],
                          .cause = "the date " + cell_in_column(column, *tally.ambiguous_row) +
                                   " may have the day or the month first",
                          .cure = "say which",
                          .options = {{"dates", "day-first"}, {"dates", "month-first"}}});
    }
    if (order && date_orders_.use(column.name, *order) && trained && order != trained) {
        note_other_notation(column, order == DateOrder::day_first ? "the day first" : "the month first",
                            "dates");
    }
    return order;
}

void ColumnTyper::read_numbers(const TextColumn& text, const Typing& typing, Lines lines, Column& column) {
    const NotationTally& tally = typing.tally;
    Spelling& spelling = column.spelling;
    spelling.decimal = decimal_mark(text, tally, lines);
    spelling.assumed = spelling.decimal && !format_.decimal && !tally.shows_notation();
    spelling.unit = typing.unit;
    const DecimalMark mark = spelling.decimal.value_or(DecimalMark::point);
    const bool other_mark = (mark == DecimalMark::point ? tally.second_only : tally.first_only) > 0;
    std::string expected = typing.unit.empty() ? "a number" : "a number in " + in_quotes(typing.unit);
    if (other_mark)
        expected += mark == DecimalMark::comma ? " with a decimal comma" : " with a decimal point";
    column.values = read_values(text, lines, expected, other_mark, [&](std::string_view cell) {
        return written_number(without_unit(cell, typing.unit), mark);
    });
    if (spelling.assumed && !text.spelling.decimal && tally.ambiguous_row &&
        hides_thousands(text, column.values, mark))
        throw ambiguous_number(text, *tally.ambiguous_row, lines);
    spelling.percent = has_percent_signs(text, column.values, lines);
}

void ColumnTyper::read_dates(const TextColumn& text, const NotationTally& tally, Lines lines,
                             Column& column) {
    column.spelling.dates = date_order(text, tally, lines);
    column.spelling.assumed = column.spelling.dates && !format_.dates && !tally.shows_notation();
    const DateOrder order = column.spelling.dates.value_or(DateOrder::day_first);
    column.values = read_values(text, lines, "a date like the others", false,
                                [&](std::string_view cell) { return written_date(cell, order); });
    require_one_sort_of_duration(text, column.values, lines);
}

Table ColumnTyper::type(std::vector<TextColumn> columns, Lines lines) {
    constexpr std::size_t cells_per_task = 100'000;
    for (TextColumn& column : columns) {
        if (column.request.time && column.request.kind != ColumnKind::numeric) write_out_periods(column);
    }
    std::vector<Typing> typings(columns.size());
    parallel_chunks(columns.size(), 1 + cells_per_task / (1 + lines.size()),
                    [&](std::size_t first, std::size_t last) {
                        for (std::size_t j = first; j < last; ++j) typings[j] = infer(columns[j], lines);
                    });
    for (std::size_t j = 0; j < columns.size(); ++j) {
        const TextColumn& text = columns[j];
        const Typing& typing = typings[j];
        if (typing.warning) warnings_.push_back(*typing.warning);
        if (typing.kind == ColumnKind::numeric) decimal_marks_.add(typing.tally, text.spelling.decimal);
        if (typing.kind == ColumnKind::date) date_orders_.add(typing.tally, text.spelling.dates);
    }
    Table table{.rows = lines.size()};
    for (std::size_t j = 0; j < columns.size(); ++j) {
        const TextColumn text = std::move(columns[j]);  // freed as soon as it is typed
        Column& column = table.columns.emplace_back(Column{
            .name = text.name, .kind = typings[j].kind, .spelling = {.missing = text.spelling.missing}});
        if (column.kind == ColumnKind::nominal) {
            read_categories(text, column);
        } else if (column.kind == ColumnKind::numeric) {
            read_numbers(text, typings[j], lines, column);
        } else {
            read_dates(text, typings[j].tally, lines, column);
        }
    }
    return table;
}

void ColumnTyper::retype(Column& column, std::size_t rows, const ColumnRequest& request,
                         std::size_t first_row) {
    constexpr std::size_t enough_texts = 100;
    if (column.kind != ColumnKind::nominal || column.declared || request.kind == ColumnKind::nominal) return;
    const auto texts = std::span(column.categories).first(std::min(column.categories.size(), enough_texts));
    // Plain numbers that are stored as texts are codes.
    const bool has_amounts = std::ranges::any_of(texts, [](const std::string& text) {
        return is_written_number(text) ? !plain_number(text) : !unit_of(text).empty();
    });
    const auto first = std::ranges::find_if_not(texts, stands_for_no_number);
    const bool has_dates = request.kind ? request.kind == ColumnKind::date
                                        : request.time || (first != texts.end() && is_written_date(*first));
    if (!has_amounts && !has_dates) return;
    TextColumn text{column.name, request};
    for (const double cell : column.dense_values(rows)) text.add(column.text(cell));
    std::vector<std::size_t> lines(rows);
    std::iota(lines.begin(), lines.end(), first_row);
    if (!request.kind && !request.time) {
        const Typing typing = infer(text, lines);
        if (typing.kind == ColumnKind::nominal || typing.has_words) return;
    }
    column = std::move(type({std::move(text)}, lines).columns[0]);
}

}  // namespace mdcbench
