#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/support/json.hpp"
#include "experiments/suite/catalog/catalog.hpp"

// The content of configs/catalog.json.

namespace mdcbench {

struct CatalogFile {
    std::string name;
    std::string url;
    std::string sha256;  ///< of the file, not of an archive around it
    std::string member;  ///< if `url` is an archive, the file's path in it
};

struct CatalogEntry {
    std::string name;
    std::string alias;
    DatasetKind kind = DatasetKind::original;
    std::string about;
    std::string credit;
    std::optional<JsonValue> recipe;  ///< without one, the set is the file at `source.path`
    DatasetOptions source;            ///< its paths are the names of files
    std::vector<CatalogFile> files;
};

[[nodiscard]] std::span<const CatalogEntry> catalog_entries();
/// Throws InputError, with the nearest name, if there is no such set.
[[nodiscard]] const CatalogEntry& catalog_entry(const std::string& name);

/// Rebuilds a table from source files by the steps "parts", "keep", "cut" and "letters", in this order.
/// docs/development/development.md describes them. `read` gives the table of a file by its name.
[[nodiscard]] Table follow_recipe(const JsonValue& recipe,
                                  const std::function<Table(const std::string&)>& read);

/// From best to worst.
enum class FileState { ready, missing, damaged };

/// "ready", "missing" or "damaged".
[[nodiscard]] std::string_view state_name(FileState state);

struct StoredFile {
    FileState state = FileState::missing;
    std::filesystem::path path;  ///< for a missing file, where `data fetch` puts it
};

/// The catalog's files in a folder and the folders below it.
class DataStore {
public:
    explicit DataStore(std::filesystem::path folder);

    /// A file with the right name and checksum, or else one with the right name alone.
    [[nodiscard]] StoredFile find(const CatalogFile& file) const;
    /// The worst state among the set's files.
    [[nodiscard]] FileState state(const CatalogEntry& entry) const;

private:
    std::filesystem::path folder_;
    std::multimap<std::string, std::filesystem::path> paths_;
};

}  // namespace mdcbench
