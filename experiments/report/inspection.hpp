#pragma once

#include <filesystem>
#include <string>

#include "experiments/document/document.hpp"
#include "experiments/suite/catalog/catalog.hpp"

// What `data list` and `data inspect` show.

namespace mdcbench {

/// The catalog's sets, and whether their files are under `folder`.
[[nodiscard]] doc::Document catalog_document(const std::filesystem::path& folder);

[[nodiscard]] doc::Document inspection_document(const LoadedDataset& dataset);
[[nodiscard]] std::string inspection_json(const LoadedDataset& dataset);

}  // namespace mdcbench
