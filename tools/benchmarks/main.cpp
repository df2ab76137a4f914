#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "core/numeric/kernels/kernels.hpp"
#include "core/support/parallel.hpp"
#include "experiments/suite/catalog/catalog.hpp"
#include "mdcbench/error.hpp"
#include "tools/benchmarks/harness.hpp"

extern "C" {
char* openblas_get_corename();
void openblas_set_num_threads(int threads);
}

namespace mdcbench::benchmarks {
namespace {

/// Prints each benchmark's medians as it ends, and the sums over each family's sets at the end.
class ComparisonReporter final : public benchmark::BenchmarkReporter {
public:
    /// whole_sets: all ten folds are timed, so that the suite's time compares with LIBLINEAR's.
    explicit ComparisonReporter(bool whole_sets) : whole_sets_(whole_sets) {}

    bool ReportContext(const Context& /*context*/) override {
        fmt::print("{:<28}{:>10}{:>10}{:>9}{:>17}{:>17}\n", "median", "ours s", "peer s", "ratio",
                   "ours quality", "peer quality");
        return true;
    }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.repetitions > 1 && run.aggregate_name != "median") continue;
            Figures figures;
            for (const auto& [key, counter] : run.counters) figures[key] = counter.value;
            const std::string& name = run.run_name.function_name;
            print_line(name, figures);
            if (!figures.contains("peer_s")) continue;
            Figures& sums = families_[name.substr(0, name.find('/'))];
            for (const char* key : {"ours_s", "peer_s", "ours_quality", "peer_quality"})
                sums[key] += figures[key];
            const double ratio = figures["peer_s"] / figures["ours_s"];
            sums["least_ratio"] = std::min(ratio, sums.try_emplace("least_ratio", ratio).first->second);
        }
    }

    void Finalize() override {
        fmt::print("\nsums over the sets\n");
        for (const auto& [family, sums] : families_) print_line(family, sums);
        if (whole_sets_ && families_.contains("suite_two_threads")) {
            const double peer =
                families_["BR"]["peer_s"] + families_["CP"]["peer_s"] + families_["ECC"]["peer_s"];
            const double ours = families_["suite_two_threads"]["peer_s"];
            if (peer > 0) print_line("suite against BR+CP+ECC", {{"ours_s", ours}, {"peer_s", peer}});
        }
    }

private:
    static void print_line(const std::string& name, Figures figures) {
        const auto take = [&](const char* key) {
            return figures.contains(key) ? figures.extract(key).mapped() : 0;
        };
        fmt::print("{:<28}", name);
        if (figures.contains("peer_s")) {
            const double ours = take("ours_s");
            const double peer = take("peer_s");
            fmt::print("{:>10.4f}{:>10.4f}{:>8.2f}x{:>17.9g}{:>17.9g}", ours, peer, peer / ours,
                       take("ours_quality"), take("peer_quality"));
        }
        for (const auto& [key, value] : figures) fmt::print("  {}={:.3g}", key, value);
        fmt::print("\n");
        static_cast<void>(std::fflush(stdout));
    }

    bool whole_sets_;
    std::map<std::string, Figures> families_;
};

Settings read_settings(std::span<char*> words) {
    Settings settings{.data_folder = data_folder()};
    for (std::size_t at = 1; at < words.size(); at += 2) {
        const std::string option = words[at];
        const bool has_value = at + 1 < words.size();
        if (has_value && option == "--data-dir") {
            settings.data_folder = words[at + 1];
        } else if (has_value && option == "--folds") {
            settings.folds = std::max<std::size_t>(1, std::stoul(words[at + 1]));
        } else if (has_value && option == "--cap") {
            settings.cap_seconds = std::stod(words[at + 1]);
        } else {
            throw InputError(
                {.key = option,
                 .cause = "unknown option or missing value",
                 .cure = "use --data-dir DIR, --folds N, --cap SECONDS or Google Benchmark's options"});
        }
    }
    std::vector<DatasetOptions> sets;
    for (const std::string& name : workload_names()) sets.push_back({.name = name});
    sets.insert(sets.end(), {{.name = "Thyroid"}, {.name = "Rf1"}, {.name = "medical"}, {.name = "enron"}});
    try {
        require_catalog_files(sets, settings.data_folder);
        settings.real_data = true;
    } catch (const InputError& missing) {
        fmt::print("{}\n", missing.what());
    }
    return settings;
}

}  // namespace

void add_benchmark(const std::string& family, const std::string& set, std::function<Figures()> measure) {
    const auto run = [measure = std::move(measure)](benchmark::State& state) {
        for ([[maybe_unused]] const auto iteration : state) {
            set_thread_count(1);
            for (const auto& [key, value] : measure()) state.counters[key] = value;
        }
    };
    benchmark::RegisterBenchmark((family + "/" + set).c_str(), run)->Iterations(1)->Unit(benchmark::kSecond);
}

}  // namespace mdcbench::benchmarks

int main(int argc, char** argv) try {
    using namespace mdcbench::benchmarks;
    benchmark::Initialize(&argc, argv);
    const Settings settings = read_settings({argv, static_cast<std::size_t>(argc)});
    openblas_set_num_threads(1);
    fmt::print("{} data, {} folds; our kernels: {}; OpenBLAS's: {}\n",
               settings.real_data ? "real" : "generated", settings.folds, mdcbench::kernels().instruction_set,
               openblas_get_corename());
    add_linear_benchmarks(settings);
    add_kernel_benchmarks(settings);
    add_neighbour_benchmarks(settings);
    add_sfam_benchmarks(settings);
    add_suite_benchmark(settings);
    ComparisonReporter reporter(settings.folds >= 10);
    benchmark::RunSpecifiedBenchmarks(&reporter);
    benchmark::Shutdown();
    return 0;
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 2;
}
