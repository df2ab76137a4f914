#include "experiments/results/store/ownership.hpp"

#include "core/support/files.hpp"
#include "experiments/results/outputs.hpp"
#include "experiments/results/result_folder.hpp"
#include "experiments/results/store/join.hpp"
#include "experiments/results/store/sealed.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
    std::error_code absent;
    return fs::exists(path, absent);
}

/// The files owner, source and origin, whose kinds are their names.
std::optional<std::string> read_mark(const fs::path& folder, const char* kind) {
    return read_sealed(UnitStore(folder).folder() / kind, kind);
}

/// Shards may start at once, and none may replace a file that another is reading.
void mark_path(const fs::path& folder, const char* kind, const fs::path& path) {
    const std::string way = fs::proximate(fs::absolute(path), fs::absolute(folder));
    const fs::path mark = UnitStore(folder).folder() / kind;
    if (!create_sealed(mark, kind, way) && read_sealed(mark, kind) != way) write_sealed(mark, kind, way);
}

[[noreturn]] void refuse_folder(const fs::path& folder, const std::string& cause) {
    throw InputError(
        {.file = folder.string(), .cause = cause, .cure = "give another folder", .options = {{"out"}}});
}

std::string manifest_owner(const fs::path& folder) {
    const fs::path path = folder / "manifest.json";
    try {
        return read_manifest(read_file(path), path.string()).name;
    } catch (const InputError& error) {
        throw InputError({.file = path.string(),
                          .cause = "cannot tell whose results these are (" + error.details().cause + ")",
                          .cure = "remove this file if they are this suite's, or give another folder",
                          .options = {{"out"}}});
    }
}

}  // namespace

void require_own_folder(const fs::path& folder, const std::string& name, const fs::path& origin) {
    if (is_there(folder) && !fs::is_directory(folder)) refuse_folder(folder, "is not a folder");
    // A folder of release 1.0 has no mark.
    std::optional<std::string> owner = read_mark(folder, "owner");
    if (!owner) owner = sharded_suite_name(UnitStore(folder));
    if (owner.value_or(name) == name && is_there(folder / "manifest.json")) owner = manifest_owner(folder);
    if (owner.value_or(name) != name)
        refuse_folder(folder, "holds the results of the suite '" + *owner + "', not '" + name + "'");
    // An origin that is gone has been moved or renamed. Releases 1.x noted its folder alone.
    const fs::path earlier =
        folder / read_mark(folder, "origin")
                     .value_or(fs::path(read_mark(folder, "source").value_or("")) / origin.filename());
    if (owner && fs::is_regular_file(origin) && fs::is_regular_file(earlier) &&
        !fs::equivalent(earlier, origin))
        refuse_folder(folder, "holds the results of " + fs::proximate(earlier).string() + ", not of " +
                                  origin.string());
    // Which other files the run will write is known only at its end.
    const OutputFolder output(folder);
    for (const char* file :
         {"scores.csv", "timings.csv", "tables.txt", "tables.md", "tables.tex", "report.html"})
        require_replaceable(folder / file, [&] { return owner && output.wrote(file); });
    for (const char* file : {"owner", "source", "origin", "plan"}) {
        if (!owner) require_replaceable(UnitStore(folder).folder() / file, "mdcbench ");
    }
}

void claim_folder(const fs::path& folder, const std::string& name, const fs::path& origin,
                  const fs::path& config_folder) {
    require_own_folder(folder, name, origin);
    // The record of files comes first: a folder with a mark and no record is taken for one of release 1.x.
    OutputFolder(folder).commit();
    const fs::path mark = UnitStore(folder).folder() / "owner";
    if (!create_sealed(mark, "owner", name)) {
        if (!read_sealed(mark, "owner")) write_sealed(mark, "owner", name);  // it is damaged
        require_own_folder(folder, name, origin);
    }
    mark_path(folder, "source", config_folder / ".");
    if (!origin.empty()) mark_path(folder, "origin", origin);
    for (const char* part : {".", "units", "figures", "tables", "slurm"})
        remove_abandoned_files(folder / part);
    std::error_code absent;
    for (const fs::directory_entry& dataset : fs::directory_iterator(folder / "predictions", absent))
        remove_abandoned_files(dataset.path());
}

std::optional<fs::path> remembered_config_folder(const fs::path& folder) {
    const std::optional<std::string> source = read_mark(folder, "source");
    return source ? std::optional(folder / *source) : std::nullopt;
}

}  // namespace mdcbench
