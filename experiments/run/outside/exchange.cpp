#include "experiments/run/outside/exchange.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/support/files.hpp"
#include "core/support/json.hpp"
#include "core/support/lists.hpp"
#include "core/support/process.hpp"
#include "core/support/safe_name.hpp"
#include "core/support/text.hpp"
#include "core/table/inner_folds.hpp"
#include "experiments/results/outputs.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

namespace fs = std::filesystem;

constexpr int task_format = 1;
constexpr std::uint64_t seed_bound = std::uint64_t{1} << 31U;  // what NumPy, MATLAB and R all take

void append_csv_row(const Features& x, std::size_t i, std::string& text) {
    std::size_t next = 0;
    const auto zeros_until = [&](std::size_t column) {
        for (; next < column; ++next) text += "0,";
    };
    x.for_each_nonzero(i, [&](std::size_t column, double value) {
        zeros_until(column);
        text += exact_number(value) + ',';
        ++next;
    });
    zeros_until(x.cols());
    if (next > 0) text.pop_back();
    text += '\n';
}

void append_mtx_row(const Features& x, std::size_t i, std::string& text) {
    x.for_each_nonzero(i, [&](std::size_t column, double value) {
        text += fmt::format("{} {} {}\n", i + 1, column + 1, value);
    });
}

std::string mtx_header(const Features& x) {
    std::size_t entries = 0;
    for (std::size_t i = 0; i < x.rows(); ++i) x.for_each_nonzero(i, [&](std::size_t, double) { ++entries; });
    return fmt::format("%%MatrixMarket matrix coordinate real general\n{} {} {}\n", x.rows(), x.cols(),
                       entries);
}

void write_feature_file(const Features& x, FeatureFormat format, fs::path path) {
    constexpr std::size_t piece_bytes = 1U << 20U;
    const bool mtx = format == FeatureFormat::mtx;
    AtomicFile file(path.replace_extension(mtx ? "mtx" : "csv"), Durability::cached);
    std::string text = mtx ? mtx_header(x) : "";
    for (std::size_t i = 0; i < x.rows(); ++i) {
        (mtx ? append_mtx_row : append_csv_row)(x, i, text);
        if (text.size() < piece_bytes) continue;
        file.write(text);
        text.clear();
    }
    file.write(text);
    file.commit();
}

std::string task_text(const FoldTask& task, const std::vector<ProgramParameter>& parameters) {
    using Json = nlohmann::ordered_json;
    Json root{{"format", task_format},          {"dataset", task.dataset},
              {"fold", task.fold + 1},          {"fingerprint", task.fingerprint},
              {"seed", task.seed % seed_bound}, {"features", task.feature_names},
              {"parameters", Json::object()}};
    for (const ProgramParameter& parameter : parameters)
        root["parameters"][parameter.shown.name] = Json::parse(parameter.json);
    for (const DimensionRecord& target : task.dimensions) {
        root["targets"].push_back(
            {{"name", target.name}, {"classes", target.classes}, {"positive", target.positive}});
    }
    return pretty_json(root);
}

/// Class numbers as comma-separated rows, with no header.
std::string classes_csv(const Matrix<ClassId>& classes) {
    std::string text;
    for (std::size_t i = 0; i < classes.rows(); ++i) {
        for (const ClassId id : classes.row(i)) text += std::to_string(id) + ',';
        text.back() = '\n';
    }
    return text;
}

std::string row_numbers(const std::vector<std::size_t>& rows) {
    std::string text;
    for (const std::size_t row : rows) text += std::to_string(row + 1) + '\n';
    return text;
}

/// New files beside old predictions would vouch for predictions that belong to other rows.
void require_no_stale_predictions(const fs::path& folder, const std::string& fingerprint) {
    if (!fs::exists(folder / predictions_file) || exported_fingerprint(folder) == fingerprint) return;
    throw InputError({.file = (folder / predictions_file).string(),
                      .cause = "was made for other data or other folds",
                      .cure = "export to another folder"});
}

}  // namespace

fs::path fold_folder(const fs::path& root, const std::string& dataset, std::size_t fold) {
    return root / safe_name(dataset) / fmt::format("fold_{}", fold + 1);
}

FoldTask reduced_task(FoldTask task) {
    const Features whole = task.train_x;
    const ReducedView* const view = RowOrigin::view_of(whole);
    if (view == nullptr) return task;
    task.train_x = view->apply(whole);
    task.test_x = view->apply(task.test_x);
    task.feature_names = mapped(view->sources(), [&](std::size_t j) { return task.feature_names[j]; });
    return task;
}

void write_task(const FoldTask& whole, FeatureFormat format, const std::vector<ProgramParameter>& parameters,
                const fs::path& folder) {
    const FoldTask task = format == FeatureFormat::mtx ? whole : reduced_task(whole);
    write_feature_file(task.train_x, format, folder / "train_x");
    write_feature_file(task.test_x, format, folder / "test_x");
    write_file(folder / "train_y.csv", classes_csv(task.train_y.classes()), Durability::cached);
    std::string weights;
    for (const double weight : task.train_y.weights()) weights += exact_number(weight) + '\n';
    if (!weights.empty()) write_file(folder / "train_weights.csv", weights, Durability::cached);
    write_file(folder / "task.json", task_text(task, parameters), Durability::cached);
}

std::string exported_fingerprint(const fs::path& folder) {
    const fs::path path = folder / "task.json";
    if (!fs::exists(path)) return {};
    return JsonValue::parse(read_file(path), path.string()).at("fingerprint").text();
}

fs::path export_dataset(const FoldedDataset& folded, FeatureFormat format, const fs::path& out) {
    const std::string& name = folded.record().name;
    const std::vector<Split>& splits = folded.splits();
    for (std::size_t fold = 0; fold < splits.size(); ++fold) {
        require_no_stale_predictions(fold_folder(out, name, fold), folded.fingerprint(fold));
    }
    for (std::size_t fold = splits.size(); !exported_fingerprint(fold_folder(out, name, fold)).empty();
         ++fold)
        require_no_stale_predictions(fold_folder(out, name, fold), {});
    fs::path root = fold_folder(out, name, 0).parent_path();
    OutputFolder output(root);
    for (std::size_t fold = 0; fold < splits.size(); ++fold) {
        const fs::path folder = fold_folder(out, name, fold).filename();
        remove_abandoned_files(root / folder);
        const ScratchFolder task;
        write_task(folded.task(fold), format, {}, task.path());
        for (const fs::path& file : fs::directory_iterator(task.path()))
            output.add(folder / file.filename(), read_file(file));
        output.add(folder / "test_y.csv", classes_csv(folded.test_labels(fold).classes()));
        output.add(folder / "train_rows.csv", row_numbers(splits[fold].train));
        output.add(folder / "test_rows.csv", row_numbers(splits[fold].test));
    }
    // Further folds of an earlier export would pass for this one's.
    output.commit({"fold_*/*"});
    return root;
}

}  // namespace mdcbench
