#include <algorithm>

#include "experiments/suite/catalog/catalog.hpp"
#include "tools/benchmarks/harness.hpp"

namespace mdcbench::benchmarks {
namespace {

std::vector<std::pair<std::string, testing::Recipe>> paper_shapes() {
    const auto fours = [](std::size_t count) { return std::vector<std::size_t>(count, 4); };
    return {{"Flare1", {323, 0, 25, 0.3, {3, 4, 2}, 2}},
            {"Enb", {768, 6, 0, 0, {2, 4}, 1}},
            {"WQplants", {1060, 16, 0, 0, fours(7), 2}},
            {"WQanimals", {1060, 16, 0, 0, fours(7), 2, false, 2}},
            {"WaterQuality", {1060, 16, 0, 0, fours(14), 2}},
            {"BeLaE", {1930, 45, 0, 0, {5, 5, 5, 5, 5}, 4}},
            {"Voice", {3136, 19, 0, 0, {4, 2}, 1}},
            {"TIC2000", {9822, 0, 635, 0.13, {6, 4, 2}, 8, true}},
            {"Adult", {18419, 5, 77, 0.06, {7, 7, 5, 2}, 4, true}},
            {"Default", {28779, 14, 25, 0.24, {2, 7, 4, 2}, 4}}};
}

}  // namespace

std::vector<std::string> workload_names() {
    std::vector<std::string> names;
    for (const auto& [name, shape] : paper_shapes()) names.push_back(name);
    return names;
}

testing::Recipe workload_shape(const std::string& name) {
    auto shapes = paper_shapes();
    shapes.push_back({"Thyroid", {9172, 7, 35, 0.2, {5, 5, 3, 2, 4, 4, 3}, 0.3}});
    shapes.push_back({"Rf1", {8987, 64, 0, 0, {4, 4, 3, 4, 4, 3, 4, 3}, 1}});
    return std::find_if(shapes.begin(), shapes.end(), [&](const auto& shape) { return shape.first == name; })
        ->second;
}

Workload load_workload(const std::string& name, const Settings& settings) {
    Workload workload;
    if (settings.real_data) {
        const LabelledTable data = open_dataset({.name = name}, settings.data_folder).data;
        const std::vector<std::size_t> rows = all_rows(data.y.rows());
        workload = {Encoding(data, rows, Scaling::dataset).apply(data.features, rows), data.y,
                    data.stored_folds};
    } else {
        const testing::Generated data = testing::generate(workload_shape(name));
        workload = {data.x, data.y, {}};
    }
    if (workload.splits.empty()) workload.splits = make_folds(workload.y, {});
    workload.splits.resize(std::min(workload.splits.size(), settings.folds));
    return workload;
}

}  // namespace mdcbench::benchmarks
