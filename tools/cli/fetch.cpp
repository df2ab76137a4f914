#include <fmt/format.h>

#include <set>
#include <stdexcept>

#include "core/support/files.hpp"
#include "core/support/phrases.hpp"
#include "core/support/printable.hpp"
#include "experiments/suite/catalog/download.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/dataset_flags.hpp"

namespace mdcbench::cli {
namespace {

/// The files of these sets, each once.
std::vector<CatalogFile> files_to_fetch(const std::vector<std::string>& names, const Arguments& arguments) {
    const std::optional<std::string> mirror = arguments.optional_text("mirror");
    if (mirror && !mirror->starts_with("http://") && !mirror->starts_with("https://")) {
        refuse_option("mirror", "this is not a web address", "start it with https:// or http://");
    }
    std::vector<CatalogFile> files;
    std::set<std::string> seen;
    for (const std::string& name : names) {
        for (CatalogFile file : catalog_entry(name).files) {
            if (mirror) {
                file.url = *mirror + (mirror->ends_with('/') ? "" : "/") + file.name;
                file.member.clear();  // a mirror is a copy of a data folder, so its files are unpacked
            }
            if (seen.insert(file.name).second) files.push_back(std::move(file));
        }
    }
    return files;
}

/// A file that merely has the same name may be the user's own, so it is never replaced.
std::filesystem::path fetch_destination(const CatalogFile& file, const std::filesystem::path& folder) {
    return std::filesystem::exists(folder / file.name) ? folder / file.sha256.substr(0, 12) / file.name
                                                       : folder / file.name;
}

void announce_pause(std::chrono::milliseconds pause) {
    note(fmt::format("Trying again in {} s.", std::chrono::ceil<std::chrono::seconds>(pause).count()));
    std::this_thread::sleep_for(pause);
}

}  // namespace

Option mirror_flag() {
    return {"mirror", "URL", "download each file from URL/FILE rather than from its own address"};
}

void fetch_sets(const std::vector<std::string>& names, const Arguments& arguments) {
    const std::vector<CatalogFile> files = files_to_fetch(names, arguments);
    const std::filesystem::path folder = data_dir_from_flags(arguments);
    const DataStore store(folder);
    remove_abandoned_files(folder);
    std::size_t failed = 0;
    std::set<std::string> busy_servers;
    for (const CatalogFile& file : files) {
        if (const StoredFile stored = store.find(file); stored.state == FileState::ready) {
            note(printable(stored.path.string()) + " is already there");
            continue;
        }
        const std::string server = file.url.substr(0, file.url.find('/', file.url.find("//") + 2));
        if (busy_servers.contains(server)) {
            ++failed;
            continue;
        }
        const auto progress = [&](std::size_t received, std::size_t expected) {
            show_progress(fmt::format("{}: {} kB{}", file.name, received / 1000,
                                      expected > 0 ? fmt::format(" of {}", expected / 1000) : ""));
        };
        const std::filesystem::path destination = fetch_destination(file, folder);
        try {
            download(file, destination, {.progress = progress, .pause = announce_pause});
            note(printable(destination.string()) + " fetched");
        } catch (const std::runtime_error& error) {
            if (dynamic_cast<const ServerBusy*>(&error) != nullptr) busy_servers.insert(server);
            note(error.what());
            ++failed;
        }
    }
    if (failed > 0) throw std::runtime_error(counted(failed, "file") + " could not be fetched");
}

}  // namespace mdcbench::cli
