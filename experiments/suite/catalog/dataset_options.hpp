#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/read_keys.hpp"
#include "core/table/encoding.hpp"

namespace mdcbench {

/// One entry of a config's "datasets", or a command line's file and options.
struct DatasetOptions {
    std::string name;
    std::filesystem::path path;      ///< empty for a set of the catalog
    std::optional<Scaling> scaling;  ///< by default the catalog's, or `fold` for a file
    ReadOptions read;
    bool operator==(const DatasetOptions&) const = default;
};

/// read_keys(), and the keys that say which data set it is and how it is scaled.
[[nodiscard]] std::span<const DatasetKey> dataset_keys();

/// set_read_option for any of dataset_keys().
void set_dataset_option(DatasetOptions& options, std::string_view key,
                        const std::vector<std::string>& values);

/// Reads a catalog name or an object. A catalog set gets the catalog's spelling of its name; a file is
/// named by its stem unless the entry has a name. Paths are taken from `folder`. Throws InputError with
/// a key below `key` ("datasets[2]") and no file; an unknown key or set names the nearest valid one.
[[nodiscard]] DatasetOptions dataset_from_json(const nlohmann::json& entry,
                                               const std::filesystem::path& folder, const std::string& key);

/// The keys of an object as they stand, without the checks of `resolved`.
[[nodiscard]] DatasetOptions read_dataset_keys(const nlohmann::json& entry,
                                               const std::filesystem::path& folder, const std::string& key);

/// With the name that reports use. Throws InputError if the catalog has no such set, or if a set of the
/// catalog has other options than `scaling` and `positive`.
[[nodiscard]] DatasetOptions resolved(DatasetOptions options);

/// An object with the keys that are set, which dataset_from_json reads back. Paths are written
/// relative to `folder` unless that is empty.
[[nodiscard]] nlohmann::json dataset_to_json(const DatasetOptions& options,
                                             const std::filesystem::path& folder = {});

[[nodiscard]] std::string_view scaling_name(Scaling scaling);

}  // namespace mdcbench
