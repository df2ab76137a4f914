#include "experiments/run/export.hpp"

#include <utility>

#include "core/support/files.hpp"
#include "experiments/run/outside/answers.hpp"
#include "experiments/run/outside/exchange.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

std::string row_numbers(const std::vector<std::size_t>& rows) {
    std::string text;
    for (const std::size_t row : rows) text += std::to_string(row + 1) + '\n';
    return text;
}

/// New files beside old predictions would vouch for predictions that belong to other rows.
void require_no_stale_predictions(const std::filesystem::path& folder, const std::string& fingerprint) {
    if (!std::filesystem::exists(folder / predictions_file) || exported_fingerprint(folder) == fingerprint)
        return;
    throw InputError({.file = (folder / predictions_file).string(),
                      .cause = "was made for other data or other folds",
                      .cure = "export to another folder"});
}

/// The folds of an earlier export beyond the `count` of this one, which would pass for its own.
std::vector<std::filesystem::path> surplus_folds(const std::filesystem::path& out, const std::string& name,
                                                 std::size_t count) {
    std::vector<std::filesystem::path> folders;
    for (std::size_t fold = count; !exported_fingerprint(fold_folder(out, name, fold)).empty(); ++fold)
        folders.push_back(fold_folder(out, name, fold));
    return folders;
}

/// A folder to which the user has added files stays, with those files alone.
void remove_exported_fold(const std::filesystem::path& folder) {
    for (const char* file : {"train_x.csv", "train_x.mtx", "test_x.csv", "test_x.mtx", "train_y.csv",
                             "test_y.csv", "train_rows.csv", "test_rows.csv", "task.json"})
        std::filesystem::remove(folder / file);
    std::error_code not_empty;
    std::filesystem::remove(folder, not_empty);
}

}  // namespace

ExportSummary export_dataset(LoadedDataset dataset, const Protocol& protocol, FeatureFormat format,
                             const std::filesystem::path& out) {
    const FoldedDataset folded(std::move(dataset), protocol);
    const std::string& name = folded.record().name;
    const std::vector<Split>& splits = folded.splits();
    for (std::size_t fold = 0; fold < splits.size(); ++fold) {
        require_no_stale_predictions(fold_folder(out, name, fold), folded.fingerprint(fold));
    }
    const std::vector<std::filesystem::path> surplus = surplus_folds(out, name, splits.size());
    for (const std::filesystem::path& folder : surplus) require_no_stale_predictions(folder, {});
    for (const std::filesystem::path& folder : surplus) remove_exported_fold(folder);
    for (std::size_t fold = 0; fold < splits.size(); ++fold) {
        const std::filesystem::path folder = fold_folder(out, name, fold);
        remove_abandoned_files(folder);
        write_task(folded.task(fold), format, {}, folder);
        write_file(folder / "test_y.csv", classes_csv(folded.test_labels(fold).classes()));
        write_file(folder / "train_rows.csv", row_numbers(splits[fold].train));
        write_file(folder / "test_rows.csv", row_numbers(splits[fold].test));
    }
    return {fold_folder(out, name, 0).parent_path(), splits.size(), folded.record().warnings};
}

}  // namespace mdcbench
