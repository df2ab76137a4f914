#include "experiments/run/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>
#include <new>
#include <set>

#include "core/model/method.hpp"
#include "core/numeric/shared_neighbours.hpp"
#include "core/support/limits.hpp"
#include "core/support/parallel.hpp"
#include "core/support/safe_name.hpp"
#include "core/support/stopwatch.hpp"
#include "experiments/results/store/sealed.hpp"
#include "experiments/run/fold_queue.hpp"

namespace mdcbench {
namespace {

using Rankings = std::vector<std::optional<NeighbourRanking>>;

NeighbourRanking search(const FoldedDataset& dataset, std::size_t k) {
    const DatasetRecord& record = dataset.record();
    const double share = static_cast<double>(record.splits[0].train) / static_cast<double>(record.rows);
    return {dataset.all_features(), k, share, record.splits.size()};
}

/// A damaged file is ignored but not removed, since another shard may be reading it.
NeighbourRanking stored_search(const FoldedDataset& dataset, std::size_t k, const UnitStore& store) {
    constexpr const char* kind = "neighbours";
    const std::filesystem::path path =
        store.folder() / fmt::format("{}-{}.{}", dataset.fingerprint(0), k, kind);
    if (const std::optional<std::string> bytes = read_sealed(path, kind)) {
        ArchiveReader archive(*bytes);
        return NeighbourRanking::load(archive, dataset.record().rows);
    }
    NeighbourRanking ranking = search(dataset, k);
    ArchiveWriter archive;
    ranking.save(archive);
    static_cast<void>(create_sealed(path, kind, archive.bytes()));
    return ranking;
}

/// One search for each data set whose folds share an encoding, if any of the units needs neighbours. A run of
/// only some of the plan's units, such as a shard, leaves its searches in the store and takes the others'.
Rankings rank_neighbours(const Plan& plan, const std::vector<UnitAddress>& units, const UnitStore& store) {
    const std::size_t sets = plan.datasets.size();
    std::vector<std::size_t> depths(sets);
    for (const UnitAddress& unit : units)
        depths[unit.dataset] = std::max(depths[unit.dataset], plan.methods[unit.method]->neighbours);
    Rankings rankings(sets);
    for (std::size_t turn = 0; turn < sets; ++turn) {
        // Shards that start together begin at different folds, and so with different sets.
        const std::size_t d = (turn + units.front().fold) % sets;
        const FoldedDataset& dataset = plan.datasets[d];
        if (depths[d] == 0 || dataset.record().protocol.scaled_per_fold || dataset.splits().size() < 2)
            continue;
        rankings[d] = units.size() < plan.units.size() ? stored_search(dataset, depths[d], store)
                                                       : search(dataset, depths[d]);
    }
    return rankings;
}

namespace fs = std::filesystem;

/// One (data set, fold), encoded once for all of its units.
struct OpenFold {
    FoldTask task;
    Targets truth;
    std::shared_ptr<SharedWork> shared = std::make_shared<SharedWork>();
};

struct FoldWork {
    std::vector<const UnitAddress*> units;
    std::mutex mutex;
    std::unique_ptr<const OpenFold> open;  ///< from the start of its first unit to the end of its last
};

std::deque<FoldWork> by_fold(const std::vector<UnitAddress>& units) {
    std::deque<FoldWork> folds;
    for (std::size_t i = 0; i < units.size(); ++i) {
        if (i == 0 || units[i].dataset != units[i - 1].dataset || units[i].fold != units[i - 1].fold)
            folds.emplace_back();
        folds.back().units.push_back(&units[i]);
    }
    return folds;
}

StoredUnit scored_unit(const FoldPrediction& result, const OpenFold& fold, bool with_model) {
    StoredUnit unit{.accuracy = dimension_accuracy(fold.truth.classes(), result.prediction.classes),
                    .seconds = result.seconds,
                    .warnings = result.warnings,
                    .chosen = result.chosen,
                    .predictions = result.prediction.classes,
                    .cpu_seconds = true,
                    .tallies = ClassTally::of(fold.task.train_y, fold.truth, result.prediction)};
    if (const Matrix<double>& scores = result.prediction.scores; sums_to_one(result.prediction.kind))
        unit.probabilities = Matrix<float>::from_values(scores.rows(), scores.cols(),
                                                        {scores.values().begin(), scores.values().end()});
    for (const Metric& metric : all_metrics()) {
        unit.metrics.emplace(metric.key, measure(metric, fold.truth, result.prediction));
    }
    if (with_model) unit.model = summarise(result.explanation, fold.task.dimensions, fold.task.feature_names);
    return unit;
}

class Runner {
public:
    Runner(const Plan& plan, const std::vector<UnitAddress>& units, const fs::path& folder,
           const RunListener& listener)
        : plan_(plan),
          folder_(folder),
          listener_(listener),
          rankings_(rank_neighbours(plan, units, UnitStore(folder))),
          folds_(by_fold(units)),
          queue_(mapped(folds_, [](const FoldWork& fold) { return fold.units.size(); })),
          progress_{.total = units.size()} {
        for (const UnitAddress& unit : units) cost_left_ += plan.datasets[unit.dataset].unit_cost();
        for (const UnitAddress& unit : plan.units) {
            if (needs_model(plan.suite, unit)) explained_keys_.insert(unit.key);
        }
    }

    void work() try {
        for (auto ticket = queue_.take(std::nullopt); ticket; ticket = queue_.take(ticket)) {
            FoldWork& fold = folds_[ticket->fold];
            const UnitAddress& address = *fold.units[ticket->unit];
            const StoredUnit unit = run_unit(fold, address);
            const bool ends_fold = queue_.finish(*ticket);
            if (ends_fold) fold.open.reset();
            UnitStore(folder_).save(address.key, unit);
            announce(address, unit, ends_fold);
        }
    } catch (...) {
        queue_.close();
        throw;
    }

private:
    const OpenFold& open(FoldWork& fold, const UnitAddress& address) const {
        const std::scoped_lock lock(fold.mutex);
        if (fold.open) return *fold.open;
        const FoldedDataset& dataset = plan_.datasets[address.dataset];
        auto opened = std::make_unique<OpenFold>(
            OpenFold{dataset.task(address.fold), dataset.test_labels(address.fold)});
        if (const std::optional<NeighbourRanking>& ranking = rankings_[address.dataset]) {
            const Split& split = dataset.splits()[address.fold];
            ranking->serve(*opened->shared, opened->task.train_x, split.train, opened->task.test_x,
                           split.test);
        }
        fold.open = std::move(opened);
        return *fold.open;
    }

    StoredUnit run_unit(FoldWork& work, const UnitAddress& address) const try {
        const OpenFold& fold = open(work, address);
        const FoldedDataset& dataset = plan_.datasets[address.dataset];
        RunningUnit unit{fold.task, fold.shared, log_path(plan_, address, folder_),
                         explained_keys_.contains(address.key)};
        unit.task.seed = dataset.seed(address.fold, address.draw);
        FoldPrediction result = fit_and_predict(plan_.methods[address.method].value(), unit);
        // Counted over the whole table, it is one warning for all folds.
        for (Warning& warning : result.warnings) {
            if (warning.kind == blank_rows_unused && dataset.record().protocol.handicap.blank_labels == 0)
                warning = blank_rows_warning(dataset.table().y).from(warning.source);
        }
        return scored_unit(result, fold, unit.explain);
    } catch (const std::bad_alloc&) {
        return {.failure = "out of memory; use fewer threads or a larger machine"};
    } catch (const std::exception& error) {
        return {.failure = error.what()};
    }

    void announce(const UnitAddress& address, const StoredUnit& unit, bool ends_fold) {
        const std::scoped_lock lock(progress_mutex_);
        if (unit.failure) listener_.on_failure(address, *unit.failure);
        const double cost = plan_.datasets[address.dataset].unit_cost();
        cost_done_ += cost;
        cost_left_ -= cost;
        ++progress_.done;
        // Methods differ too much for a guess before each has had its turn.
        if (ends_fold || progress_.seconds_left) {
            progress_.seconds_left = clock_.seconds() * std::max(0.0, cost_left_) / cost_done_;
        }
        listener_.on_progress(progress_);
    }

    const Plan& plan_;
    const fs::path& folder_;
    const RunListener& listener_;
    std::set<std::string> explained_keys_;  // by key, as two equal methods write the same file
    Rankings rankings_;
    std::deque<FoldWork> folds_;
    FoldQueue queue_;

    std::mutex progress_mutex_;
    Progress progress_;
    Stopwatch clock_;
    double cost_done_ = 0;
    double cost_left_ = 0;
};

/// How many folds may be open at once. The other threads help inside the units. Only a lower bound on a
/// fold's memory is known, and a method may need many times that.
double folds_that_fit(const Plan& plan) {
    constexpr double usable_share = 0.05;
    double largest = 1;
    for (const FoldedDataset& dataset : plan.datasets)
        largest = std::max(largest, dataset.size().least_bytes());
    return std::max(1.0, usable_share * memory_limit() / largest);
}

}  // namespace

Workload survey_store(const Plan& plan, const std::vector<UnitAddress>& units, const UnitStore& store,
                      const Fresh& fresh) {
    const std::vector<bool> is_fresh = fresh.among(plan.suite);
    Workload workload;
    for (const UnitAddress& address : units) {
        if (is_fresh[address.method]) {
            workload.pending.push_back(address);
            continue;
        }
        const bool had_file = store.has_file(address.key);
        const std::optional<StoredUnit> unit = store.load(address.key);
        if (unit && plan.methods[address.method].value().reusable && serves(*unit, plan.suite, address)) {
            ++workload.reused;
        } else {
            workload.pending.push_back(address);
            if (!unit && had_file) ++workload.damaged;
        }
    }
    return workload;
}

void run_units(const Plan& plan, const std::vector<UnitAddress>& units, const fs::path& folder,
               const RunListener& listener) {
    if (units.empty()) return;
    listener.on_progress({.total = units.size()});
    Runner runner(plan, units, folder, listener);
    const double most_workers = folds_that_fit(plan);
    std::atomic<int> workers = 0;
    on_every_thread([&] {
        if (++workers <= most_workers) runner.work();
    });
}

fs::path log_path(const Plan& plan, const UnitAddress& unit, const fs::path& folder) {
    const std::string seed = unit.draw == 0 ? "" : fmt::format("_seed_{}", unit.draw + 1);
    return folder / "logs" / safe_name(plan.suite.datasets[unit.dataset].name) /
           safe_name(plan.suite.methods[unit.method].name) /
           fmt::format("fold_{}{}.log", unit.fold + 1, seed);
}

}  // namespace mdcbench
