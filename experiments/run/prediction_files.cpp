#include "experiments/run/prediction_files.hpp"

#include <unistd.h>

#include <fstream>
#include <map>
#include <utility>

#include "core/io/csv/csv_write.hpp"
#include "core/support/files.hpp"
#include "core/support/safe_name.hpp"

namespace mdcbench {
namespace {

std::string prediction_lines(const FoldedDataset& dataset, std::size_t fold, const Matrix<ClassId>& classes) {
    const std::vector<DimensionRecord>& dimensions = dataset.record().dimensions;
    std::string text;
    for (std::size_t i = 0; i < classes.rows(); ++i) {
        std::vector<std::string> cells{std::to_string(fold + 1),
                                       std::to_string(dataset.splits()[fold].test.at(i) + 1)};
        for (std::size_t j = 0; j < classes.cols(); ++j)
            cells.push_back(dimensions.at(j).classes.at(classes(i, j)));
        text += csv_line(cells);
    }
    return text;
}

bool is_prediction_file(const std::filesystem::path& path) {
    std::string header;
    return path.extension() == ".csv" && std::getline(std::ifstream(path), header) &&
           header.starts_with("fold,row,");
}

}  // namespace

void write_prediction_files(const Plan& plan, const std::filesystem::path& folder) {
    std::map<std::pair<std::size_t, std::size_t>, std::vector<const UnitAddress*>> by_file;
    for (const UnitAddress& unit : plan.units) {
        if (unit.draw == 0) by_file[{unit.dataset, unit.method}].push_back(&unit);
    }
    const UnitStore store(folder);
    for (const auto& [place, units] : by_file) {
        const FoldedDataset& dataset = plan.datasets[place.first];
        AtomicFile file(folder / "predictions" / safe_name(dataset.record().name) /
                        (safe_name(plan.suite.methods[place.second].name) + ".csv"));
        std::vector<std::string> header{"fold", "row"};
        for (const DimensionRecord& dimension : dataset.record().dimensions) header.push_back(dimension.name);
        file.write(csv_line(header));
        for (const UnitAddress* unit : units) {
            if (const std::optional<StoredUnit> stored = store.load(unit->key)) {
                file.write(prediction_lines(dataset, unit->fold, stored->predictions));
            }
        }
        file.commit();
    }
}

bool remove_prediction_files(const std::filesystem::path& folder) {
    namespace fs = std::filesystem;
    std::vector<fs::path> files;
    std::error_code absent;
    for (const fs::directory_entry& dataset : fs::directory_iterator(folder / "predictions", absent)) {
        for (const fs::directory_entry& file : fs::directory_iterator(dataset.path(), absent)) {
            if (is_prediction_file(file.path())) files.push_back(file.path());
        }
    }
    for (const fs::path& file : files) {
        fs::remove(file);
        // Unlike fs::remove, this takes an empty folder only, and never a link to one.
        ::rmdir(file.parent_path().c_str());
        ::rmdir((folder / "predictions").c_str());
    }
    return !files.empty();
}

}  // namespace mdcbench
