#include "experiments/suite/catalog/entries.hpp"

#include <algorithm>
#include <set>

#include "core/support/embedded.hpp"
#include "core/support/json.hpp"
#include "core/support/lists.hpp"
#include "core/support/sha256.hpp"
#include "core/support/text.hpp"
#include "core/support/text_input.hpp"

namespace mdcbench {
namespace {

CatalogFile read_catalog_file(const std::string& name, const JsonValue& json) {
    json.allow_keys({"url", "member", "sha256"});
    CatalogFile file{.name = name, .url = json.at("url").text(), .sha256 = json.at("sha256").text()};
    if (const auto member = json.find("member")) file.member = member->text();
    return file;
}

CatalogEntry read_catalog_entry(const JsonValue& json, const JsonValue& files) {
    json.allow_keys({"name", "alias", "kind", "scaling", "about", "credit", "recipe", "read"});
    CatalogEntry entry{.name = json.at("name").text(),
                       .kind = static_cast<DatasetKind>(json.at("kind").choice(dataset_kind_names)),
                       .about = json.at("about").text(),
                       .credit = json.at("credit").text(),
                       .recipe = json.find("recipe"),
                       .source = read_dataset_keys(json.at("read").raw(), {}, "read")};
    set_dataset_option(entry.source, "scaling", {json.at("scaling").text()});
    if (const auto alias = json.find("alias")) entry.alias = alias->text();
    std::vector<std::string> names{entry.source.path, entry.source.read.test, entry.source.read.labels};
    if (entry.recipe) {
        for (const JsonValue& part : entry.recipe->at("parts").items()) extend(names, part.texts());
    }
    for (const std::string& name : names) {
        if (!name.empty()) entry.files.push_back(read_catalog_file(name, files.at(name)));
    }
    return entry;
}

std::vector<CatalogEntry> read_catalog() {
    const std::string file = "configs/catalog.json";
    const JsonValue json = JsonValue::parse(embedded_file(file), file);
    return mapped(json.at("sets").items(),
                  [&](const auto& set) { return read_catalog_entry(set, json.at("files")); });
}

/// Follows links to folders, but enters each folder once. Folders that cannot be read are passed over.
void list_files(const std::filesystem::path& folder, std::set<std::filesystem::path>& entered,
                std::set<std::filesystem::path>& files) {
    std::error_code error;
    if (!entered.insert(std::filesystem::canonical(folder, error)).second) return;
    for (std::filesystem::directory_iterator item(folder, error), end; !error && item != end;
         item.increment(error)) {
        std::error_code unknown_kind;
        if (item->is_directory(unknown_kind)) list_files(item->path(), entered, files);
        if (item->is_regular_file(unknown_kind)) files.insert(item->path());
    }
}

}  // namespace

std::span<const CatalogEntry> catalog_entries() {
    static const std::vector<CatalogEntry> entries = read_catalog();
    return entries;
}

const CatalogEntry& catalog_entry(const std::string& name) {
    return *std::ranges::find(catalog_entries(), resolved({.name = name}).name, &CatalogEntry::name);
}

std::vector<std::string> catalog_names() {
    return mapped(catalog_entries(), &CatalogEntry::name);
}

std::string catalog_name(std::string_view name) {
    const std::string wanted = lower_case(trim(name));
    for (const CatalogEntry& entry : catalog_entries()) {
        if (wanted == lower_case(entry.name) || (!wanted.empty() && wanted == lower_case(entry.alias)))
            return entry.name;
    }
    return {};
}

std::string_view state_name(FileState state) {
    return state == FileState::ready ? "ready" : state == FileState::missing ? "missing" : "damaged";
}

DataStore::DataStore(std::filesystem::path folder) : folder_(std::move(folder)) {
    std::set<std::filesystem::path> entered;
    std::set<std::filesystem::path> files;
    list_files(folder_, entered, files);
    for (const std::filesystem::path& file : files) paths_.emplace(file.filename().string(), file);
}

StoredFile DataStore::find(const CatalogFile& file) const {
    const auto [first, last] = paths_.equal_range(file.name);
    if (first == last) return {FileState::missing, folder_ / file.name};
    for (auto candidate = first; candidate != last; ++candidate) {
        if (sha256(read_data_file(candidate->second)) == file.sha256)
            return {FileState::ready, candidate->second};
    }
    return {FileState::damaged, first->second};
}

FileState DataStore::state(const CatalogEntry& entry) const {
    FileState worst = FileState::ready;
    for (const CatalogFile& file : entry.files) worst = std::max(worst, find(file).state);
    return worst;
}

}  // namespace mdcbench
