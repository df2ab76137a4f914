#pragma once

#include <filesystem>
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

}  // namespace mdcbench::benchmarks
