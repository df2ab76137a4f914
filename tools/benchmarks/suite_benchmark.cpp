// The whole paper suite, from reading the files to the finished report, in wall time.

#include <unistd.h>

#include "core/support/files.hpp"
#include "core/support/parallel.hpp"
#include "core/support/stopwatch.hpp"
#include "core/support/text.hpp"
#include "experiments/report/run_suite.hpp"
#include "tools/benchmarks/harness.hpp"

namespace mdcbench::benchmarks {
namespace {

DatasetOptions write_stand_in(const std::string& name, const std::filesystem::path& folder) {
    const testing::Generated data = testing::generate(workload_shape(name));
    const Matrix<double> x = data.x.to_dense();
    DatasetOptions options{.name = name, .path = folder / (name + ".csv"), .scaling = Scaling::dataset};
    std::vector<std::string> cells;
    cells.reserve(data.y.dimensions());
    for (std::size_t j = 0; j < data.y.dimensions(); ++j) cells.push_back("y" + std::to_string(j));
    options.read.targets = cells;
    for (std::size_t j = 0; j < x.cols(); ++j) cells.push_back("x" + std::to_string(j));
    std::string text = join(cells, ",") + "\n";
    for (std::size_t i = 0; i < x.rows(); ++i) {
        cells.clear();
        for (const ClassId label : data.y.classes().row(i)) cells.push_back(std::to_string(label));
        for (const double value : x.row(i)) cells.push_back(exact_number(value));
        text += join(cells, ",") + "\n";
    }
    write_file(options.path, text);
    return options;
}

/// Here "ours" is two threads and the "peer" is one.
Figures whole_suite(const Settings& settings) {
    const std::filesystem::path folder =
        std::filesystem::temp_directory_path() / ("mdcbench-benchmark-" + std::to_string(getpid()));
    Config config = read_config(PAPER_CONFIG);
    if (!settings.real_data) {
        for (DatasetOptions& dataset : config.datasets) dataset = write_stand_in(dataset.name, folder);
    }
    const auto timed = [&](std::size_t threads) {
        set_thread_count(threads);
        const std::filesystem::path out = folder / std::to_string(threads);
        const Stopwatch clock;
        static_cast<void>(run_config(config, out, {.data_dir = settings.data_folder}));
        return clock.seconds();
    };
    static_cast<void>(peak_megabytes());
    Figures figures{{"ours_s", timed(2)}, {"peer_s", timed(1)}, {"peak_mb", peak_megabytes()}};
    figures["identical_scores"] =
        read_file(folder / "1/scores.csv") == read_file(folder / "2/scores.csv") ? 1 : 0;
    std::filesystem::remove_all(folder);
    return figures;
}

}  // namespace

void add_suite_benchmark(const Settings& settings) {
    add_benchmark("suite_two_threads", "paper", [=] { return whole_suite(settings); });
}

}  // namespace mdcbench::benchmarks
