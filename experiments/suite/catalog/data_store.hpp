#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "experiments/suite/catalog/entries.hpp"

namespace mdcbench {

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
