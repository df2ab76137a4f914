#include "core/io/read_keys.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/support/decoder.hpp"
#include "core/support/limits.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "core/support/unicode.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

using Texts = std::vector<std::string>;

// Each list of choices is in the order of its enum.
const std::vector<std::string_view> decimal_choices{"point", "comma"};
const std::vector<std::string_view> date_choices{"day-first", "month-first"};
const std::vector<std::string_view> delimiter_names{"comma", "semicolon", "tab", "bar", "space", "\\t"};
constexpr std::string_view named_delimiters = ",;\t| \t";

char delimiter_of(const std::string& value) {
    if (value.size() == 1 && value.find_first_of("\"\r\n") == std::string::npos && is_utf8(value))
        return value.front();
    return named_delimiters[choice_of(value, delimiter_names)];
}

std::size_t line_number_of(const std::string& value) {
    const double number = plain_number(value).value_or(-1);
    if (number >= 0 && number <= max_rows && number == std::floor(number))
        return static_cast<std::size_t>(number);
    throw InputError({.cause = in_quotes(value) + " is not a line number",
                      .cure = "count from 1, or use 0 for no header"});
}

std::string known_encoding(const std::string& name) {
    static_cast<void>(Decoder(name));
    return name;
}

PositiveClass positive_of(const std::string& item) {
    const std::size_t sign = item.find('=');
    // "<=50K" and "=" are classes, not assignments.
    const bool assigns =
        sign != std::string::npos && sign > 0 && item[sign - 1] != '<' && item[sign - 1] != '>';
    return assigns ? PositiveClass{item.substr(0, sign), item.substr(sign + 1)} : PositiveClass{{}, item};
}

/// The list that `key` names, or null.
template <typename Options>
auto* list_field(Options& read, std::string_view key) {
    return key == "targets"   ? &read.targets
           : key == "nominal" ? &read.nominal
           : key == "numeric" ? &read.numeric
           : key == "text"    ? &read.text
           : key == "ignore"  ? &read.ignore
           : key == "id"      ? &read.id
           : key == "missing" ? &read.format.missing
                              : nullptr;
}

}  // namespace

std::span<const DatasetKey> read_keys() {
    using Type = DatasetKeyType;
    static const std::vector<DatasetKey> keys{
        {"targets", Type::list, "the columns to predict: names, numbers from 1 or ranges such as 4-9"},
        {"nominal", Type::list, "columns to read as categories, whatever they hold"},
        {"numeric", Type::list, "columns to read as numbers"},
        {"text", Type::list, "columns to read as free text, by their words and parts of words"},
        {"ignore", Type::list, "columns to leave out"},
        {"group", Type::text, "a column whose equal values keep their rows in one fold; it is no feature"},
        {"time", Type::text,
         "a column of dates or numbers that puts the rows in order; its trend is no feature"},
        {"weight", Type::text, "a column that says how much each row counts in training; it is no feature"},
        {"id", Type::list, "columns that name the rows; they are no features"},
        {"positive", Type::classes,
         "the class that counts as \"on\" in multi-label metrics, for all targets or by target"},
        {"test", Type::path, "a file of test rows, used in place of folds"},
        {"labels", Type::path,
         "a Mulan XML file that names the targets (default: the one beside an ARFF file)"},
        {"delimiter",
         Type::text,
         "comma, semicolon, tab, bar, space or one character (default: detected)",
         {},
         true},
        {"header_line",
         Type::count,
         "the line with the column names, or 0 for none (default: detected)",
         {},
         true},
        {"decimal", Type::text, "the decimal mark (default: detected)", decimal_choices, true},
        {"dates", Type::text, "how to read 01/02/2024 (default: detected)", date_choices, true},
        {"missing", Type::list, "more words that mark a missing cell in a delimited file", {}, true},
        {"encoding",
         Type::text,
         "the encoding of a text file, such as CP932 or UTF-16LE (default: UTF-8, else Windows-1252)",
         {},
         true},
        {"sheet",
         Type::text,
         "the sheet of a workbook, by name or number from 1 (default: the first with a table)",
         {},
         true},
    };
    return keys;
}

const DatasetKey& key_named(std::span<const DatasetKey> keys, const std::string& name) {
    Texts names;
    for (const DatasetKey& key : keys) {
        if (key.name == name) return key;
        names.emplace_back(key.name);
    }
    throw InputError({.cause = "unknown key", .cure = did_you_mean(name, names)});
}

const std::string& single_value(const Texts& values) {
    if (values.size() != 1 || values.front().empty())
        throw InputError({.cause = "this needs a value", .cure = "give one, or leave it out"});
    return values.front();
}

std::size_t choice_of(const std::string& value, const std::vector<std::string_view>& choices) {
    const auto found = std::find(choices.begin(), choices.end(), lower_case(value));
    if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
    throw InputError({.cause = in_quotes(value) + " is not a choice",
                      .cure = "use " + join(Texts(choices.begin(), choices.end()), " or ")});
}

void set_read_option(ReadOptions& read, std::string_view key, const Texts& values) {
    if (Texts* list = list_field(read, key)) {
        *list = values;
        return;
    }
    if (key == "positive") {
        for (const std::string& item : values) read.positive.push_back(positive_of(item));
        return;
    }
    const std::string& value = single_value(values);
    if (key == "test") read.test = value;
    if (key == "labels") read.labels = value;
    if (key == "group") read.group = value;
    if (key == "time") read.time = value;
    if (key == "weight") read.weight = value;
    if (key == "delimiter") read.format.delimiter = delimiter_of(value);
    if (key == "header_line") read.format.header_line = line_number_of(value);
    if (key == "decimal") read.format.decimal = static_cast<DecimalMark>(choice_of(value, decimal_choices));
    if (key == "dates") read.format.dates = static_cast<DateOrder>(choice_of(value, date_choices));
    if (key == "encoding") read.format.encoding = known_encoding(value);
    if (key == "sheet") read.format.sheet = value;
}

void write_read_options(const ReadOptions& read, nlohmann::json& entry) {
    for (const DatasetKey& key : read_keys()) {
        if (const Texts* list = list_field(read, key.name); list != nullptr && !list->empty())
            entry[std::string(key.name)] = *list;
    }
    if (!read.group.empty()) entry["group"] = read.group;
    if (!read.time.empty()) entry["time"] = read.time;
    if (!read.weight.empty()) entry["weight"] = read.weight;
    for (const PositiveClass& choice : read.positive) {
        nlohmann::json& names = entry["positive"][choice.target];
        if (names.is_string()) names = nlohmann::json::array({names});
        if (names.is_null()) {
            names = choice.name;
        } else {
            names.push_back(choice.name);
        }
    }
    if (read.positive.size() == 1 && read.positive[0].target.empty())
        entry["positive"] = read.positive[0].name;
    const TextFormat& format = read.format;
    if (format.delimiter) entry["delimiter"] = std::string(1, *format.delimiter);
    if (format.header_line) entry["header_line"] = *format.header_line;
    if (format.decimal) entry["decimal"] = decimal_choices[static_cast<std::size_t>(*format.decimal)];
    if (format.dates) entry["dates"] = date_choices[static_cast<std::size_t>(*format.dates)];
    if (!format.encoding.empty()) entry["encoding"] = format.encoding;
    if (!format.sheet.empty()) entry["sheet"] = format.sheet;
}

}  // namespace mdcbench
