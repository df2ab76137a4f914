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

}  // namespace

ExportSummary export_dataset(LoadedDataset dataset, const Protocol& protocol, FeatureFormat format,
                             const std::filesystem::path& out) {
    const FoldedDataset folded(std::move(dataset), protocol);
    const std::string& name = folded.record().name;
    const std::vector<Split>& splits = folded.splits();
    for (std::size_t fold = 0; fold < splits.size(); ++fold) {
        require_no_stale_predictions(fold_folder(out, name, fold), folded.fingerprint(fold));
    }
    for (std::size_t fold = 0; fold < splits.size(); ++fold) {
        const std::filesystem::path folder = fold_folder(out, name, fold);
        write_task(folded.task(fold), format, {}, folder);
        write_file(folder / "test_y.csv", classes_csv(folded.test_labels(fold).classes()));
        write_file(folder / "train_rows.csv", row_numbers(splits[fold].train));
        write_file(folder / "test_rows.csv", row_numbers(splits[fold].test));
    }
    return {fold_folder(out, name, 0).parent_path(), splits.size(), folded.record().warnings};
}

}  // namespace mdcbench
