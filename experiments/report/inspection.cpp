#include "experiments/report/inspection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/support/json.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "core/table/targets.hpp"
#include "experiments/suite/catalog/entries.hpp"

namespace mdcbench {
namespace {

constexpr std::size_t most_listed_features = 100;
constexpr std::size_t most_listed_classes = 12;

std::vector<std::size_t> rows_per_class(const Targets& y, std::size_t j) {
    std::vector<std::size_t> counts(y.class_counts()[j]);
    for (const std::size_t i : rows_with_class(y, j)) ++counts[y(i, j)];
    return counts;
}

Encoding whole_encoding(const LoadedDataset& dataset) {
    return {dataset.data, all_rows(dataset.data.features.rows), dataset.scaling};
}

std::string_view type_name(const Column& column) {
    return column.treatment == Treatment::text ? "text" : kind_name(column.kind);
}

std::string values_summary(const Column& column, const Encoder& encoder) {
    if (column.treatment == Treatment::text) return counted(encoder.words().size(), "frequent word");
    if (column.treatment == Treatment::cycles) return "its hour, weekday or month alone";
    const auto range = encoder.range();
    if (!range) return some_names(column.categories);
    if (std::isinf(range->first)) return "none";
    return encoder.cell_text(column, range->first) + " to " + encoder.cell_text(column, range->second);
}

doc::Table targets_table(const LabelledTable& data) {
    doc::Panel panel{.columns = {{"name"}, {"classes", doc::Align::right}, {"rows per class"}}};
    const bool labels = data.y.is_multi_label();
    if (labels) panel.columns.push_back({"positive class"});
    for (std::size_t j = 0; j < data.target_names.size(); ++j) {
        const std::vector<std::size_t> counts = rows_per_class(data.y, j);
        std::vector<std::string> parts;
        for (std::size_t a = 0; a < std::min(counts.size(), most_listed_classes); ++a) {
            parts.push_back(fmt::format("{} {}", in_quotes(data.class_names[j][a]), counts[a]));
        }
        if (parts.size() < counts.size()) parts.emplace_back("...");
        panel.rows.push_back({{data.target_names[j]}, {std::to_string(counts.size())}, {join(parts, ", ")}});
        if (labels) panel.rows.back().push_back({in_quotes(data.class_names[j][data.y.positive()[j]])});
    }
    return {.caption = "Targets", .panels = {panel}};
}

doc::Table features_table(const Table& features, const Encoding& encoding) {
    doc::Table table{
        .caption = "Features",
        .panels = {{.columns = {{"name"}, {"type"}, {"missing", doc::Align::right}, {"values"}}}}};
    const std::size_t shown = std::min(features.columns.size(), most_listed_features);
    for (std::size_t f = 0; f < shown; ++f) {
        const Column& column = features.columns[f];
        table.panels[0].rows.push_back({{column.name},
                                        {std::string(type_name(column))},
                                        {std::to_string(column.missing_cells())},
                                        {values_summary(column, *encoding.features()[f].encoder)}});
    }
    if (shown < features.columns.size()) {
        table.notes.push_back(
            fmt::format("And {} more, which the JSON form lists.", features.columns.size() - shown));
    }
    return table;
}

nlohmann::ordered_json feature_json(const Column& column, const Encoder& encoder) {
    nlohmann::ordered_json json{
        {"name", column.name}, {"type", type_name(column)}, {"missing", column.missing_cells()}};
    if (const auto range = encoder.range()) {
        json["min"] = range->first;
        json["max"] = range->second;
    } else if (column.treatment == Treatment::text) {
        json["words"] = encoder.words();
    } else {
        json["values"] = column.categories;
    }
    return json;
}

}  // namespace

doc::Document catalog_document(const std::filesystem::path& folder) {
    const DataStore store(folder);
    doc::Panel panel{.columns = {{"name"}, {"kind"}, {"files"}, {"about"}}};
    doc::Table table{.caption = "The catalog, and its files under " + folder.string()};
    bool complete = true;
    for (const CatalogEntry& entry : catalog_entries()) {
        const FileState state = store.state(entry);
        complete = complete && state == FileState::ready;
        panel.rows.push_back(
            {{entry.name}, {kind_name(entry.kind)}, {std::string(state_name(state))}, {entry.about}});
    }
    table.panels = {panel};
    for (const DatasetKind kind : {DatasetKind::original, DatasetKind::rebuilt, DatasetKind::imitated})
        table.notes.push_back(kind_meaning(kind));
    if (!complete)
        table.notes.emplace_back(
            "`mdcbench data fetch [NAME...]` gets the files that are missing or damaged.");
    return {.blocks = {table}};
}

doc::Document inspection_document(const LoadedDataset& dataset) {
    const LabelledTable& data = dataset.data;
    const Encoding encoding = whole_encoding(dataset);
    doc::List facts{
        {fmt::format("{}, {}", counted(data.features.rows, "row"),
                     counted(data.target_names.size(), "target")),
         fmt::format("{} numeric and {} nominal features, which encode to {}", data.feature_counts.numeric,
                     data.feature_counts.nominal, counted(encoding.cols(), "column")),
         fmt::format("scaling: {}", scaling_name(dataset.scaling))}};
    if (!data.stored_folds.empty()) facts.items.push_back(counted(data.stored_folds.size(), "stored fold"));
    if (!data.left_out.empty()) facts.items.push_back("left out: " + some_names(data.left_out));
    if (dataset.kind != DatasetKind::user)
        facts.items.push_back(fmt::format("{}; credit: {}", kind_name(dataset.kind), dataset.credit));
    doc::Document document{dataset.name, {facts}};
    if (!data.target_names.empty()) document.blocks.emplace_back(targets_table(data));
    document.blocks.emplace_back(features_table(data.features, encoding));
    return document;
}

std::string inspection_json(const LoadedDataset& dataset) {
    using Json = nlohmann::ordered_json;
    const LabelledTable& data = dataset.data;
    const Encoding encoding = whole_encoding(dataset);
    Json targets = Json::array();
    for (std::size_t j = 0; j < data.target_names.size(); ++j) {
        const std::vector<std::size_t> counts = rows_per_class(data.y, j);
        Json classes = Json::object();
        for (std::size_t a = 0; a < counts.size(); ++a) classes[data.class_names[j][a]] = counts[a];
        targets.push_back({{"name", data.target_names[j]}, {"classes", classes}});
        if (data.y.is_multi_label()) targets.back()["positive"] = data.class_names[j][data.y.positive()[j]];
    }
    Json features = Json::array();
    for (std::size_t f = 0; f < data.features.columns.size(); ++f)
        features.push_back(feature_json(data.features.columns[f], *encoding.features()[f].encoder));
    const Json json{{"name", dataset.name},
                    {"kind", kind_name(dataset.kind)},
                    {"rows", data.features.rows},
                    {"numeric_features", data.feature_counts.numeric},
                    {"nominal_features", data.feature_counts.nominal},
                    {"encoded_columns", encoding.cols()},
                    {"scaling", scaling_name(dataset.scaling)},
                    {"stored_folds", data.stored_folds.size()},
                    {"targets", targets},
                    {"features", features},
                    {"left_out", data.left_out},
                    {"warnings", worded(data.warnings)}};
    return pretty_json(json);
}

}  // namespace mdcbench
