#include "experiments/suite/catalog/dataset_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/io/formats.hpp"
#include "core/support/decoder.hpp"
#include "core/support/inflate.hpp"
#include "core/support/limits.hpp"
#include "core/support/numbers.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "core/support/unicode.hpp"
#include "experiments/suite/catalog/catalog.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

using Texts = std::vector<std::string>;

// Each list of choices is in the order of its enum.
const std::vector<std::string_view> scaling_choices{"dataset", "fold"};
const std::vector<std::string_view> decimal_choices{"point", "comma"};
const std::vector<std::string_view> date_choices{"day-first", "month-first"};
const std::vector<std::string_view> delimiter_names{"comma", "semicolon", "tab", "bar", "space", "\\t"};
constexpr std::string_view named_delimiters = ",;\t| \t";

template <typename Enum>
Enum chosen(const std::string& value, const std::vector<std::string_view>& choices) {
    const auto found = std::find(choices.begin(), choices.end(), lower_case(value));
    if (found != choices.end()) return static_cast<Enum>(found - choices.begin());
    throw InputError({.cause = in_quotes(value) + " is not a choice",
                      .cure = "use " + join(Texts(choices.begin(), choices.end()), " or ")});
}

char delimiter_of(const std::string& value) {
    if (value.size() == 1 && value.find_first_of("\"\r\n") == std::string::npos && is_utf8(value))
        return value.front();
    return named_delimiters[chosen<std::size_t>(value, delimiter_names)];
}

std::size_t line_number_of(const std::string& value) {
    const double number = plain_number(value).value_or(-1);
    if (number >= 0 && number <= max_rows && number == std::floor(number))
        return static_cast<std::size_t>(number);
    throw InputError({.cause = in_quotes(value) + " is not a line number",
                      .cure = "count from 1, or use 0 for no header"});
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
           : key == "ignore"  ? &read.ignore
           : key == "missing" ? &read.format.missing
                              : nullptr;
}

/// The path that `key` names, or null.
template <typename Options>
auto* path_field(Options& options, std::string_view key) {
    return key == "path"     ? &options.path
           : key == "test"   ? &options.read.test
           : key == "labels" ? &options.read.labels
                             : nullptr;
}

std::string json_item_text(const nlohmann::json& value, bool may_be_number) {
    if (value.is_string()) return value.get<std::string>();
    if (may_be_number && (value.is_number() || value.is_boolean())) return value.dump();
    throw InputError(
        {.cause = fmt::format("expected a text, not {} {}",
                              value.is_array() || value.is_object() ? "an" : "a", value.type_name()),
         .cure = "write it in double quotes"});
}

void set_from_json(DatasetOptions& options, const DatasetKey& key, const nlohmann::json& value,
                   const std::filesystem::path& folder) {
    if (key.type == DatasetKeyType::classes) {
        if (!value.is_object()) options.read.positive.push_back({{}, json_item_text(value, true)});
        for (auto item = value.begin(); value.is_object() && item != value.end(); ++item) {
            options.read.positive.push_back({item.key(), json_item_text(item.value(), true)});
        }
        return;
    }
    Texts values;
    if (key.type == DatasetKeyType::list && value.is_array()) {
        for (const nlohmann::json& item : value) values.push_back(json_item_text(item, true));
    } else {
        values.push_back(json_item_text(value, key.type != DatasetKeyType::path));
    }
    set_dataset_option(options, key.name, values);
    if (std::filesystem::path* path = path_field(options, key.name)) *path = folder / *path;
}

const DatasetKey& dataset_key(const std::string& name) {
    Texts names;
    for (const DatasetKey& key : dataset_keys()) {
        if (key.name == name) return key;
        names.emplace_back(key.name);
    }
    throw InputError(
        {.cause = "unknown key", .cure = "did you mean " + in_quotes(nearest_name(name, names)) + "?"});
}

InputError at_key(const InputError& error, const std::string& parent, const std::string& key) {
    InputError::Details details = error.details();
    details.key = parent.empty() || key.empty() ? parent + key : parent + "." + key;
    return InputError(std::move(details));
}

void write_format(const TextFormat& format, nlohmann::json& entry) {
    if (format.delimiter) entry["delimiter"] = std::string(1, *format.delimiter);
    if (format.header_line) entry["header_line"] = *format.header_line;
    if (format.decimal) entry["decimal"] = decimal_choices[static_cast<std::size_t>(*format.decimal)];
    if (format.dates) entry["dates"] = date_choices[static_cast<std::size_t>(*format.dates)];
}

}  // namespace

std::span<const DatasetKey> dataset_keys() {
    using Type = DatasetKeyType;
    static const std::vector<DatasetKey> keys{
        {"name", Type::text, "a set of the catalog, or with a path, the name that reports give the file"},
        {"path", Type::path, data_file_phrase()},
        {"targets", Type::list, "the columns to predict: names, numbers from 1 or ranges such as 4-9"},
        {"nominal", Type::list, "columns to read as categories, whatever they hold"},
        {"numeric", Type::list, "columns to read as numbers"},
        {"ignore", Type::list, "columns to leave out"},
        {"group", Type::text, "a column whose equal values keep their rows in one fold; it is no feature"},
        {"positive", Type::classes,
         "the class that counts as \"on\" in multi-label metrics, for all targets or by target"},
        {"test", Type::path, "a file of test rows, used in place of folds"},
        {"labels", Type::path,
         "a Mulan XML file that names the targets (default: the one beside an ARFF file)"},
        {"scaling", Type::text, "fit the encoding on all rows, or on each fold's training rows",
         scaling_choices},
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
    };
    return keys;
}

void set_dataset_option(DatasetOptions& options, std::string_view key,
                        const std::vector<std::string>& values) {
    ReadOptions& read = options.read;
    if (Texts* list = list_field(read, key)) {
        *list = values;
        return;
    }
    if (key == "positive") {
        for (const std::string& item : values) read.positive.push_back(positive_of(item));
        return;
    }
    if (values.size() != 1 || values.front().empty())
        throw InputError({.cause = "this needs a value", .cure = "give one, or leave it out"});
    const std::string& value = values.front();
    if (std::filesystem::path* path = path_field(options, key)) *path = value;
    if (key == "name") options.name = value;
    if (key == "group") read.group = value;
    if (key == "scaling") options.scaling = chosen<Scaling>(value, scaling_choices);
    if (key == "delimiter") read.format.delimiter = delimiter_of(value);
    if (key == "header_line") read.format.header_line = line_number_of(value);
    if (key == "decimal") read.format.decimal = chosen<DecimalMark>(value, decimal_choices);
    if (key == "dates") read.format.dates = chosen<DateOrder>(value, date_choices);
}

DatasetOptions read_dataset_keys(const nlohmann::json& entry, const std::filesystem::path& folder,
                                 const std::string& key) {
    if (!entry.is_object()) {
        throw InputError({.key = key,
                          .cause = "a data set is a name from the catalog or an object",
                          .cure = R"(write "Enb" or {"path": "cars.csv", "targets": ["type"]})"});
    }
    DatasetOptions options;
    for (auto item = entry.begin(); item != entry.end(); ++item) {
        try {
            set_from_json(options, dataset_key(item.key()), item.value(), folder);
        } catch (const InputError& error) {
            throw at_key(error, key, item.key());
        }
    }
    return options;
}

DatasetOptions dataset_from_json(const nlohmann::json& entry, const std::filesystem::path& folder,
                                 const std::string& key) {
    DatasetOptions options = entry.is_string() ? DatasetOptions{.name = entry.get<std::string>()}
                                               : read_dataset_keys(entry, folder, key);
    try {
        return resolved(std::move(options));
    } catch (const InputError& error) {
        throw at_key(error, key, {});
    }
}

DatasetOptions resolved(DatasetOptions options) {
    if (!options.path.empty()) {
        if (options.name.empty()) options.name = dataset_name(options.path);
        return options;
    }
    const std::string name = catalog_name(options.name);
    if (name.empty()) {
        if (options.name.empty())
            throw InputError({.cause = "a data set needs a name from the catalog or a path",
                              .cure = R"(add "name" or "path")"});
        throw InputError(
            {.cause = "the catalog has no data set " + in_quotes(options.name),
             .cure = fmt::format(
                 R"(did you mean '{}'? `mdcbench data list` shows them all, and a file needs a "path")",
                 nearest_name(options.name, catalog_names()))});
    }
    if (options.read != ReadOptions{.positive = options.read.positive}) {
        throw InputError({.cause = name + " is a set of the catalog, which settles how it is read",
                          .cure = "set only its scaling or positive class, or give the path of a file"});
    }
    options.name = name;
    return options;
}

nlohmann::json dataset_to_json(const DatasetOptions& options, const std::filesystem::path& folder) {
    nlohmann::json entry{{"name", options.name}};
    for (const DatasetKey& key : dataset_keys()) {
        const std::string name(key.name);
        if (const Texts* list = list_field(options.read, name); list != nullptr && !list->empty())
            entry[name] = *list;
        if (const std::filesystem::path* path = path_field(options, name);
            path != nullptr && !path->empty()) {
            entry[name] = (folder.empty() ? *path : path->lexically_proximate(folder)).string();
        }
    }
    if (!options.read.group.empty()) entry["group"] = options.read.group;
    for (const PositiveClass& choice : options.read.positive) entry["positive"][choice.target] = choice.name;
    if (options.read.positive.size() == 1 && options.read.positive[0].target.empty())
        entry["positive"] = options.read.positive[0].name;
    if (options.scaling) entry["scaling"] = scaling_name(*options.scaling);
    write_format(options.read.format, entry);
    return entry;
}

std::string dataset_name(const std::filesystem::path& path) {
    return as_utf8(without_gz(path).stem().string());
}

std::string_view scaling_name(Scaling scaling) {
    return scaling_choices[static_cast<std::size_t>(scaling)];
}

}  // namespace mdcbench
