#include "experiments/results/store/join.hpp"

#include <array>
#include <map>
#include <utility>

#include "core/support/numbers.hpp"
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

fs::path plan_path(const UnitStore& store, std::size_t number) {
    return store.folder() / (number == 0 ? "plan" : "plan." + std::to_string(number));
}

/// The files plan, plan.1, plan.2 and so on, by their numbers. The last is in force.
std::map<std::size_t, fs::path> plan_files(const UnitStore& store) {
    std::map<std::size_t, fs::path> files;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(store.folder(), absent)) {
        const std::string name = entry.path().filename();
        const std::size_t number = whole_text_as<std::size_t>(name.substr(name.find('.') + 1)).value_or(0);
        if (entry.path() == plan_path(store, number)) files[number] = entry.path();
    }
    return files;
}

/// Nothing if it is damaged.
std::optional<ShardPlan> load_shard_plan(const fs::path& path) {
    const std::optional<std::string> content = read_sealed(path, "plan");
    if (!content) return std::nullopt;
    ArchiveReader archive(*content);
    ShardPlan plan{.suite = read_manifest(archive.read_text(), path.string())};
    const std::vector<DatasetRecord>& datasets = plan.suite.datasets;
    std::map<std::array<std::size_t, 3>, std::size_t> seen;
    for (std::size_t left = archive.read_count(); left > 0; --left) {
        UnitAddress& unit = plan.units.emplace_back(
            UnitAddress{archive.read_size(), archive.read_size(), archive.read_size(), archive.read_text()});
        if (unit.dataset >= datasets.size() || unit.method >= plan.suite.methods.size() ||
            unit.fold >= datasets[unit.dataset].splits.size() ||
            !plan.suite.methods[unit.method].runs_on(datasets[unit.dataset].name) ||
            unit.key.find_first_not_of("0123456789abcdef") != std::string::npos) {
            return std::nullopt;
        }
        unit.draw = seen[{unit.dataset, unit.method, unit.fold}]++;
    }
    return plan;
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
    const std::map<std::size_t, fs::path> files = plan_files(store);
    for (std::size_t number = files.empty() ? 0 : files.rbegin()->first;; ++number) {
        const fs::path path = plan_path(store, number);
        if (!files.contains(number) && create_sealed(path, "plan", archive.bytes())) return;
        if (read_sealed(path, "plan") == archive.bytes()) return;
    }
}

void drop_shard_plan(const UnitStore& store) {
    for (const auto& [number, path] : plan_files(store)) fs::remove(path);
}

std::optional<std::string> sharded_suite_name(const UnitStore& store) {
    const std::map<std::size_t, fs::path> files = plan_files(store);
    const std::optional<ShardPlan> plan =
        files.empty() ? std::nullopt : load_shard_plan(files.rbegin()->second);
    return plan ? std::optional(plan->suite.name) : std::nullopt;
}

std::optional<SuiteResults> join_shards(const fs::path& folder) {
    const UnitStore store(folder);
    const std::map<std::size_t, fs::path> files = plan_files(store);
    if (files.empty()) return std::nullopt;
    const fs::path& path = files.rbegin()->second;
    std::optional<ShardPlan> plan = load_shard_plan(path);
    if (!plan) {
        throw InputError({.file = path.string(),
                          .cause = "is damaged",
                          .cure = "run the suite or any of its shards again; the stored units are reused"});
    }
    return collect_units(std::move(plan->suite), plan->units, store);
}

}  // namespace mdcbench
