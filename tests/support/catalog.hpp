#pragma once

#include <filesystem>

#include "core/support/lists.hpp"
#include "experiments/suite/catalog/catalog.hpp"
#include "mdcbench/error.hpp"
#include "tests/support/paths.hpp"

namespace mdcbench::testing {

/// The folder of the catalog's files: that of the outside inputs, or else where `data fetch` puts them.
inline std::filesystem::path catalog_path() {
    return std::filesystem::exists(outside_path("data")) ? outside_path("data") : data_folder();
}

inline bool has_catalog() try {
    if (catalog_path() == outside_path("data")) return true;
    const auto options = [](const std::string& name) { return DatasetOptions{.name = name}; };
    require_catalog_files(mapped(catalog_names(), options), catalog_path());
    return true;
} catch (const InputError&) {
    return false;
}

}  // namespace mdcbench::testing

#define SKIP_WITHOUT_CATALOG()               \
    if (!::mdcbench::testing::has_catalog()) \
    GTEST_SKIP() << "needs the catalog's sets; run mdcbench data fetch"
