#pragma once

#include <ctime>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/table/folds.hpp"
#include "tests/support/generated.hpp"

namespace mdcbench::benchmarks {

struct Settings {
    std::filesystem::path data_folder;
    bool real_data = false;  ///< otherwise generated sets of the same shapes stand in
    std::size_t folds = 10;  ///< how many of the ten folds to time
    double cap_seconds = 4;  ///< the alternating solver stops doubling its rounds after a run this long
};

struct Workload {
    Features x;
    Targets y;
    std::vector<Split> splits;
};

/// The paper's ten sets.
[[nodiscard]] std::vector<std::string> workload_names();
/// How to generate data of the named set's shape.
[[nodiscard]] testing::Recipe workload_shape(const std::string& name);
/// Encoded as the paper's suite encodes it, with its first settings.folds folds.
[[nodiscard]] Workload load_workload(const std::string& name, const Settings& settings);

/// Named figures from one repetition. A comparison with a peer library has "ours_s" and "peer_s", and may
/// have "ours_quality" and "peer_quality"; the summary adds these up over the sets of a family.
using Figures = std::map<std::string, double>;

/// Registers "family/set" with Google Benchmark.
void add_benchmark(const std::string& family, const std::string& set, std::function<Figures()> measure);

void add_linear_benchmarks(const Settings& settings);
void add_kernel_benchmarks(const Settings& settings);
void add_neighbour_benchmarks(const Settings& settings);
void add_sfam_benchmarks(const Settings& settings);
void add_suite_benchmark(const Settings& settings);

/// The processor time that `body` takes, which on one thread is its wall time on an idle machine.
template <typename Body>
double cpu_seconds(const Body& body) {
    const std::clock_t start = std::clock();
    body();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// The most memory, in MB, that the process has held since the last call. Linux only; 0 elsewhere.
[[nodiscard]] double peak_megabytes();

/// One core's single-precision multiply-add throughput, measured with no memory traffic, in FLOP/s.
[[nodiscard]] double peak_flops();

}  // namespace mdcbench::benchmarks
