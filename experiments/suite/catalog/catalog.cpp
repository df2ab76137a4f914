#include "experiments/suite/catalog/catalog.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include "core/io/table_reader.hpp"
#include "core/support/shell_word.hpp"
#include "core/support/text.hpp"
#include "experiments/suite/catalog/entries.hpp"

namespace mdcbench {
namespace {

std::filesystem::path environment_path(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::filesystem::path default_data_folder() {
    if (std::filesystem::path own = environment_path("MDCBENCH_DATA"); !own.empty()) return own;
    const std::filesystem::path cache = environment_path("XDG_CACHE_HOME");
    return (cache.is_absolute() ? cache : environment_path("HOME") / ".cache") / "mdcbench";
}

std::string fetch_command(const std::vector<std::string>& names, const std::filesystem::path& folder) {
    const std::string command = "mdcbench data fetch " + join(names, " ");
    return folder == default_data_folder() ? command : command + " --data-dir " + shell_word(folder.string());
}

/// The paths of a set's files by their names.
std::map<std::string, std::filesystem::path> checked_paths(const CatalogEntry& entry,
                                                           const std::filesystem::path& folder) {
    const DataStore store(folder);
    std::map<std::string, std::filesystem::path> paths;
    for (const CatalogFile& file : entry.files) {
        const StoredFile stored = store.find(file);
        if (stored.state != FileState::ready) {
            throw InputError({.file = stored.path.string(),
                              .cause = stored.state == FileState::missing
                                           ? "this file of " + entry.name + " is missing"
                                           : "this file is damaged or is not the one of " + entry.name +
                                                 ": its SHA-256 checksum is not the catalog's",
                              .cure = "get it with: " + fetch_command({entry.name}, folder)});
        }
        paths[file.name] = stored.path;
    }
    return paths;
}

LabelledTable read_catalog_set(const CatalogEntry& entry, const std::vector<PositiveClass>& positive,
                               const std::filesystem::path& folder) {
    const std::map<std::string, std::filesystem::path> paths = checked_paths(entry, folder);
    ReadOptions options = entry.source.read;
    options.cleans = false;  // a published set is used as it is
    if (!positive.empty()) options.positive = positive;
    for (std::filesystem::path* path : {&options.test, &options.labels}) {
        if (!path->empty()) *path = paths.at(*path);
    }
    if (!entry.recipe) return read_labelled_table(paths.at(entry.source.path), options);
    const auto read = [&](const std::string& name) { return read_table(paths.at(name), options.format); };
    LabelledTable data = label_table(follow_recipe(*entry.recipe, read), entry.name, options);
    for (const CatalogFile& file : entry.files) data.files.push_back({paths.at(file.name), file.sha256});
    return data;
}

}  // namespace

std::filesystem::path data_folder(const std::filesystem::path& option) {
    return option.empty() ? default_data_folder() : option;
}

void require_catalog_files(std::span<const DatasetOptions> datasets, const std::filesystem::path& folder) {
    std::optional<DataStore> store;
    std::vector<std::string> missing;
    for (const DatasetOptions& options : datasets) {
        if (!options.path.empty()) continue;
        if (!store) store.emplace(folder);
        const CatalogEntry& entry = catalog_entry(options.name);
        if (store->state(entry) == FileState::missing) missing.push_back(entry.name);
    }
    if (missing.empty()) return;
    throw InputError(
        {.cause = fmt::format("the data of {} is not under {}", join(missing, ", "), folder.string()),
         .cure = "point --data-dir at a folder that has it, give `run` the option --fetch, or get it with: " +
                 fetch_command(missing, folder)});
}

LoadedDataset open_dataset(const DatasetOptions& options, const std::filesystem::path& folder,
                           TargetNeed need) {
    LoadedDataset dataset{.name = resolved(options).name};
    if (options.path.empty()) {
        const CatalogEntry& entry = catalog_entry(options.name);
        dataset.kind = entry.kind;
        dataset.scaling = *entry.source.scaling;
        dataset.credit = entry.credit;
        dataset.data = read_catalog_set(entry, options.read.positive, folder);
    } else {
        dataset.data = read_labelled_table(options.path, options.read, need);
    }
    dataset.scaling = options.scaling.value_or(dataset.scaling);
    if (dataset.data.encoded) {
        if (options.scaling == Scaling::fold) {
            dataset.data.warnings.push_back({.kind = "other_file",
                                             .text = "the file's features are already encoded on all rows, "
                                                     "so scaling \"fold\" has no effect"});
        }
        dataset.scaling = Scaling::dataset;
    }
    return dataset;
}

}  // namespace mdcbench
