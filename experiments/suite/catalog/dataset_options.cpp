#include "experiments/suite/catalog/dataset_options.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/io/formats.hpp"
#include "core/io/read.hpp"
#include "core/support/phrases.hpp"
#include "core/support/place.hpp"
#include "core/support/text.hpp"
#include "experiments/suite/catalog/catalog.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

using Texts = std::vector<std::string>;

// In the order of the enumeration.
const std::vector<std::string_view> scaling_choices{"dataset", "fold"};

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
            for (const nlohmann::json& name : item->is_array() ? *item : nlohmann::json::array({*item}))
                options.read.positive.push_back({item.key(), json_item_text(name, true)});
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

}  // namespace

std::span<const DatasetKey> dataset_keys() {
    using Type = DatasetKeyType;
    static const std::vector<DatasetKey> keys = [] {
        std::vector<DatasetKey> all{
            {"name", Type::text, "a set of the catalog, or with a path, the name that reports give the file"},
            {"path", Type::path, data_file_phrase()},
            {"scaling", Type::text, "fit the encoding on all rows, or on each fold's training rows",
             scaling_choices},
        };
        all.insert(all.end() - 1, read_keys().begin(), read_keys().end());
        return all;
    }();
    return keys;
}

void set_dataset_option(DatasetOptions& options, std::string_view key,
                        const std::vector<std::string>& values) {
    if (key == "name") {
        options.name = single_value(values);
    } else if (key == "path") {
        options.path = single_value(values);
    } else if (key == "scaling") {
        options.scaling = static_cast<Scaling>(choice_of(single_value(values), scaling_choices));
    } else {
        set_read_option(options.read, key, values);
    }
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
            set_from_json(options, key_named(dataset_keys(), item.key()), item.value(), folder);
        } catch (const InputError& error) {
            throw placed(placed(error, {.key = item.key()}), {.key = key, .separator = "."});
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
        throw placed(error, {.key = key});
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
             .cure = did_you_mean(options.name, catalog_names(),
                                  R"(`mdcbench data list` shows them all, and a file needs a "path")")});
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
        if (const std::filesystem::path* path = path_field(options, name);
            path != nullptr && !path->empty()) {
            entry[name] = (folder.empty() ? *path : path->lexically_proximate(folder)).string();
        }
    }
    if (options.scaling) entry["scaling"] = scaling_name(*options.scaling);
    write_read_options(options.read, entry);
    return entry;
}

std::string_view scaling_name(Scaling scaling) {
    return scaling_choices[static_cast<std::size_t>(scaling)];
}

}  // namespace mdcbench
