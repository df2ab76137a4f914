#include "experiments/results/store/join.hpp"

#include <utility>

#include "core/support/files.hpp"
#include "experiments/results/result_folder.hpp"
#include "experiments/results/store/sealed.hpp"
#include "mdcbench/archive.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;

struct ShardPlan {
    SuiteResults suite;
    std::vector<UnitAddress> units;
};

fs::path plan_path(const UnitStore& store) {
    return store.folder() / "plan";
}

bool is_there(const fs::path& path) {
    std::error_code absent;
    return fs::exists(path, absent);
}

/// Nothing if it is absent or damaged.
std::optional<ShardPlan> load_shard_plan(const UnitStore& store) {
    const std::optional<std::string> content = read_sealed(plan_path(store), "plan");
    if (!content) return std::nullopt;
    ArchiveReader archive(*content);
    ShardPlan plan{.suite = read_manifest(archive.read_text(), plan_path(store).string())};
    const std::vector<DatasetRecord>& datasets = plan.suite.datasets;
    for (std::size_t left = archive.read_count(); left > 0; --left) {
        const UnitAddress& unit = plan.units.emplace_back(
            UnitAddress{archive.read_size(), archive.read_size(), archive.read_size(), archive.read_text()});
        if (unit.dataset >= datasets.size() || unit.method >= plan.suite.methods.size() ||
            unit.fold >= datasets[unit.dataset].splits.size() ||
            unit.key.find_first_not_of("0123456789abcdef") != std::string::npos) {
            return std::nullopt;
        }
    }
    return plan;
}

[[noreturn]] void refuse_folder(const fs::path& folder, const std::string& cause) {
    throw InputError({.file = folder.string(), .cause = cause, .cure = "give another folder with --out"});
}

std::string manifest_owner(const fs::path& folder) {
    const fs::path path = folder / "manifest.json";
    try {
        return read_manifest(read_file(path), path.string()).name;
    } catch (const InputError& error) {
        throw InputError(
            {.file = path.string(),
             .cause = "cannot tell whose results these are (" + error.details().cause + ")",
             .cure = "give another folder with --out, or remove this file if they are this suite's"});
    }
}

}  // namespace

void save_shard_plan(const SuiteResults& suite, const std::vector<UnitAddress>& units,
                     const UnitStore& store) {
    ArchiveWriter archive;
    archive.write_text(manifest_text(suite));
    archive.write_size(units.size());
    for (const UnitAddress& unit : units) {
        for (const std::size_t index : {unit.dataset, unit.method, unit.fold}) archive.write_size(index);
        archive.write_text(unit.key);
    }
    write_sealed(plan_path(store), "plan", archive.bytes());
}

void drop_shard_plan(const UnitStore& store) {
    fs::remove(plan_path(store));
}

std::optional<SuiteResults> join_shards(const fs::path& folder) {
    const UnitStore store(folder);
    if (!is_there(plan_path(store))) return std::nullopt;
    std::optional<ShardPlan> plan = load_shard_plan(store);
    if (!plan) {
        throw InputError({.file = plan_path(store).string(),
                          .cause = "is damaged",
                          .cure = "run the suite or any of its shards again; the stored units are reused"});
    }
    return collect_units(std::move(plan->suite), plan->units, store);
}

void require_own_folder(const fs::path& folder, const std::string& name) {
    if (is_there(folder) && !fs::is_directory(folder)) refuse_folder(folder, "is not a folder");
    const auto require_owner = [&](const std::string& owner) {
        if (owner != name)
            refuse_folder(folder, "holds the results of the suite '" + owner + "', not '" + name + "'");
    };
    const UnitStore store(folder);
    if (const std::optional<ShardPlan> plan = load_shard_plan(store)) require_owner(plan->suite.name);
    if (is_there(folder / "manifest.json")) return require_owner(manifest_owner(folder));
    // With units but no manifest, a run was stopped while it wrote its results.
    if (is_there(store.folder())) return;
    for (const std::string file :
         {"scores.csv", "timings.csv", "tables.txt", "tables.md", "tables.tex", "report.html"}) {
        if (is_there(folder / file))
            refuse_folder(folder, "holds a " + file + " that no run of this suite wrote");
    }
}

}  // namespace mdcbench
