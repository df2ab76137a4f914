#include "experiments/run/prediction_files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <utility>

#include "core/io/csv/csv_write.hpp"
#include "core/support/files.hpp"
#include "core/support/safe_name.hpp"

namespace mdcbench {
namespace {

/// The columns of one file: fold, row and the targets, and then the ids and the probabilities.
class PredictionLines {
public:
    PredictionLines(const FoldedDataset& dataset, bool with_probabilities)
        : dataset_(dataset), header_{"fold", "row"} {
        const LabelledTable& data = dataset.table();
        header_.insert(header_.end(), data.target_names.begin(), data.target_names.end());
        for (const Column& id : data.ids.columns) {
            header_.push_back(id.name);
            ids_.push_back(id.dense_values(data.ids.rows));
        }
        for (std::size_t j = 0; with_probabilities && j < data.target_names.size(); ++j) {
            for (const std::string& name : data.class_names[j])
                header_.push_back(data.target_names[j] + '=' + name);
        }
    }

    [[nodiscard]] std::string header() const { return csv_line(header_); }

    [[nodiscard]] std::string of(std::size_t fold, const StoredUnit& unit) const {
        const LabelledTable& data = dataset_.table();
        std::string text;
        for (std::size_t i = 0; i < unit.predictions.rows(); ++i) {
            const std::size_t row = dataset_.splits()[fold].test.at(i);
            std::vector<std::string> cells{std::to_string(fold + 1),
                                           std::to_string(data.file_rows.at(row) + 1)};
            for (std::size_t j = 0; j < unit.predictions.cols(); ++j)
                cells.push_back(data.class_names.at(j).at(unit.predictions(i, j)));
            for (std::size_t c = 0; c < ids_.size(); ++c)
                cells.push_back(data.ids.columns[c].text(ids_[c][row]));
            for (std::size_t c = 0; c < unit.probabilities.cols(); ++c)
                cells.push_back(fmt::format("{}", unit.probabilities(i, c)));
            cells.resize(header_.size());
            text += csv_line(cells);
        }
        return text;
    }

private:
    const FoldedDataset& dataset_;
    std::vector<std::string> header_;
    std::vector<std::vector<double>> ids_;
};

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
        const PredictionLines lines(dataset, sums_to_one(plan.suite.methods[place.second].score_kind));
        file.write(lines.header());
        for (const UnitAddress* unit : units) {
            if (const std::optional<StoredUnit> stored = store.load(unit->key)) {
                file.write(lines.of(unit->fold, *stored));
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
