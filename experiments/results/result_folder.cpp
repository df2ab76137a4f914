#include "experiments/results/result_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/io/csv/csv_read.hpp"
#include "core/io/csv/csv_write.hpp"
#include "core/support/files.hpp"
#include "core/support/numbers.hpp"
#include "core/support/text.hpp"
#include "experiments/results/figure_contents.hpp"
#include "experiments/results/outputs.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

/// The header of each CSV file that the suite has, by the file's name.
std::map<std::string, std::string> csv_headers(const SuiteResults& suite) {
    std::map<std::string, std::string> headers{
        {"scores.csv", "dataset,method,fold,metric,value"},
        {"timings.csv", "dataset,method,fold,fit_seconds,predict_seconds,shared_seconds"}};
    if (std::ranges::any_of(suite.methods, [](const MethodRecord& method) { return method.seeds > 1; }))
        headers["seeds.csv"] = "dataset,method,fold,seed,metric,value";
    return headers;
}

/// A unit's numbers as the CSV files have them. Those of a failed or missing unit are empty.
struct UnitNumbers {
    MetricRow scores;  ///< the metrics, and then each dimension's accuracy
    MetricRow seconds;
    std::vector<MetricRow> by_seed;
};

/// Calls row(file, first cells, numbers) for each of a unit's rows, in their order.
void for_each_row(const SuiteResults& suite, const UnitResult& place, UnitNumbers& numbers, const auto& row) {
    const DatasetRecord& dataset = suite.datasets[place.dataset];
    const MethodRecord& method = suite.methods[place.method];
    const std::string fold = std::to_string(place.fold + 1);
    std::vector<std::string> keys = keys_of(suite.metrics);
    numbers.by_seed.resize(method.seeds > 1 ? method.seeds : 0);
    for (std::size_t seed = 0; seed < numbers.by_seed.size(); ++seed) {
        numbers.by_seed[seed].resize(keys.size());
        for (std::size_t i = 0; i < keys.size(); ++i)
            row("seeds.csv", {dataset.name, method.name, fold, std::to_string(seed + 1), keys[i]},
                {&numbers.by_seed[seed][i], 1});
    }
    for (const DimensionRecord& dimension : dataset.dimensions)
        keys.push_back(std::string(accuracy_prefix) + dimension.name);
    numbers.scores.resize(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i)
        row("scores.csv", {dataset.name, method.name, fold, keys[i]}, {&numbers.scores[i], 1});
    numbers.seconds.resize(3);
    row("timings.csv", {dataset.name, method.name, fold}, numbers.seconds);
}

/// Every unit of a suite, in the order of the files' rows. One that the suite lacks has only its place.
std::vector<UnitResult> planned_units(const SuiteResults& suite) {
    const UnitGrid grid = unit_grid(suite);
    std::vector<UnitResult> units;
    for (std::size_t d = 0; d < grid.rows(); ++d) {
        for (std::size_t m = 0; m < grid.cols(); ++m) {
            for (std::size_t fold = 0; fold < grid(d, m).size(); ++fold)
                units.push_back(grid(d, m)[fold] != nullptr ? *grid(d, m)[fold] : UnitResult{d, m, fold});
        }
    }
    return units;
}

/// Walks through one of the folder's CSV files, which must have exactly the manifest's rows.
class StoredRows {
public:
    StoredRows(const std::filesystem::path& path, std::string_view header)
        : file_(path.string()), csv_(read_csv(path, {.delimiter = ',', .header_line = 1})) {
        if (join(csv_.header, ",") != header) damaged(1, fmt::format("the header is not '{}'", header));
    }

    /// The numbers of the next row, which must start with these cells.
    MetricRow next(const std::vector<std::string>& start) {
        if (at_ == csv_.rows.size()) damaged(0, "it ends before the row '" + join(start, ",") + "'");
        const CsvRow& row = csv_.rows[at_++];
        if (!std::equal(start.begin(), start.end(), row.cells.begin(), same_cell)) {
            damaged(row.line, "manifest.json expects the row '" + join(start, ",") + "' here");
        }
        std::vector<std::optional<double>> numbers;
        for (std::size_t c = start.size(); c < row.cells.size(); ++c) {
            const std::optional<double> number = numbers.emplace_back(plain_number(row.cells[c]));
            if (!number && !row.cells[c].empty()) damaged(row.line, "'" + row.cells[c] + "' is not a number");
            if (std::abs(number.value_or(0)) > largest_score)
                damaged(row.line, "'" + row.cells[c] + "' is out of range");
        }
        return numbers;
    }

    void finish() const {
        if (at_ < csv_.rows.size()) damaged(csv_.rows[at_].line, "manifest.json has no place for this row");
    }

private:
    /// The reader unifies line ends, inside a name too.
    static bool same_cell(std::string a, std::string b) {
        const auto line_end = [](char letter) { return letter == '\r' || letter == '\n'; };
        std::erase_if(a, line_end);
        std::erase_if(b, line_end);
        return a == b;
    }

    [[noreturn]] void damaged(std::size_t line, std::string cause) const {
        throw InputError({.file = file_,
                          .line = line,
                          .cause = std::move(cause),
                          .cure = "run the suite again, or use `mdcbench compare` on scores of your own"});
    }

    std::string file_;
    CsvFile csv_;
    std::size_t at_ = 0;
};

/// Takes a suite with only the units that the manifest lists, and gives all of its units with their scores.
std::vector<UnitResult> read_units(const SuiteResults& suite, const std::filesystem::path& folder) {
    std::map<std::string, StoredRows> files;
    for (const auto& [name, header] : csv_headers(suite)) files.try_emplace(name, folder / name, header);
    const auto read_row = [&](const std::string& file, const std::vector<std::string>& start,
                              std::span<std::optional<double>> numbers) {
        std::ranges::copy(files.at(file).next(start), numbers.begin());
    };
    std::vector<UnitResult> units;
    for (UnitResult& unit : planned_units(suite)) {
        UnitNumbers numbers;
        for_each_row(suite, unit, numbers, read_row);
        const auto& [scores, seconds, by_seed] = numbers;
        const auto accuracy = std::span(scores).subspan(suite.metrics.size());
        if (std::ranges::any_of(accuracy, [](const auto& value) { return value.has_value(); })) {
            unit.scores = {{scores.begin(), scores.begin() + std::ssize(suite.metrics)},
                           mapped(accuracy, [](const auto& value) { return value.value_or(std::nan("")); })};
        } else if (!unit.failure) {
            continue;
        }
        unit.seconds = {seconds[0].value_or(0), seconds[1].value_or(0), seconds[2].value_or(0)};
        unit.by_seed = by_seed;
        units.push_back(std::move(unit));
    }
    for (const auto& [name, rows] : files) rows.finish();
    return units;
}

}  // namespace

std::map<std::string, std::string> result_files(const SuiteResults& suite) {
    const std::string manifest = manifest_text(suite);
    // JSON mends a name that is not UTF-8, and the rows must agree with it.
    const SuiteResults named = read_manifest(manifest, "manifest.json");
    std::map<std::string, std::string> files{{"manifest.json", manifest}};
    for (const auto& [name, header] : csv_headers(suite)) files[name] = header + "\n";
    const auto write_row = [&](const std::string& file, std::vector<std::string> cells,
                               std::span<std::optional<double>> numbers) {
        for (const std::optional<double>& number : numbers) {
            const bool known = number && std::isfinite(*number);
            cells.push_back(!known                  ? ""
                            : file == "timings.csv" ? fmt::format("{:.6f}", *number)
                                                    : exact_number(*number));
        }
        files.at(file) += csv_line(cells);
    };
    for (const UnitResult& unit : planned_units(suite)) {
        UnitNumbers numbers;
        if (!unit.failure) {
            numbers = {.scores = unit.scores.metrics, .by_seed = unit.by_seed};
            extend(numbers.scores, unit.scores.accuracy);
            if (unit.seconds.total() > 0)
                numbers.seconds = {unit.seconds.fit, unit.seconds.predict, unit.seconds.shared};
        }
        for_each_row(named, unit, numbers, write_row);
    }
    if (!suite.models.empty()) files["figures/data.json"] = figure_data_text(suite);
    if (!suite.tallies.empty()) files["classes.json"] = tallies_text(suite);
    return files;
}

void write_results(const SuiteResults& suite, const std::filesystem::path& folder) {
    OutputFolder output(folder);
    for (const auto& [name, text] : result_files(suite)) output.add(name, text);
    output.commit({"seeds.csv", "figures/data.json", "classes.json"});
}

SuiteResults read_results(const std::filesystem::path& folder) {
    if (std::error_code error; !std::filesystem::exists(folder / "manifest.json", error)) {
        throw InputError({.file = folder.string(),
                          .cause = "is not a result folder, as it has no manifest.json",
                          .cure = "name the folder that `mdcbench run` wrote, such as runs/NAME"});
    }
    const std::string manifest = folder / "manifest.json";
    SuiteResults suite = read_manifest(read_file(manifest), manifest);
    check_figures(suite, manifest);
    suite.units = read_units(suite, folder);
    // A file of the user's may have such a name, in a folder whose suite has no use for it.
    const auto read = [&](const char* name, std::string_view key, auto reader) {
        const std::string text = std::filesystem::exists(folder / name) ? read_file(folder / name) : "";
        if (text.find(key) != std::string::npos) reader(text, folder / name, suite);
    };
    read("figures/data.json", R"("format_version")", read_figure_data);
    read("classes.json", R"("confusion")", read_tallies);
    return suite;
}

}  // namespace mdcbench
