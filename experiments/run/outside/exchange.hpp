#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/run/plan/folded_dataset.hpp"
#include "experiments/suite/config/method_config.hpp"
#include "experiments/suite/config/program_parameter.hpp"

// The folder through which one fold passes to another program and its predictions come back.
// docs/guides/own-methods.md describes the files.

namespace mdcbench {

/// Where `data export` puts a fold (from 0) below `root`, and where its predictions are looked for.
[[nodiscard]] std::filesystem::path fold_folder(const std::filesystem::path& root, const std::string& dataset,
                                                std::size_t fold);

/// The task with the reduced view of its features, if they have one, for code that takes them dense.
[[nodiscard]] FoldTask reduced_task(FoldTask task);

/// Writes train_x, train_y, test_x, task.json and any train_weights. CSV files hold the reduced task.
void write_task(const FoldTask& whole, FeatureFormat format, const std::vector<ProgramParameter>& parameters,
                const std::filesystem::path& folder);

/// Writes `out`/NAME/fold_N/ for each fold: its task, the test labels and the row numbers. With a
/// predictions.csv added to each, {"name": "Mine", "predictions": "OUT"} is a method. Returns `out`/NAME.
std::filesystem::path export_dataset(const FoldedDataset& folded, FeatureFormat format,
                                     const std::filesystem::path& out);

/// The fingerprint in the folder's task.json; empty if it has no such file.
[[nodiscard]] std::string exported_fingerprint(const std::filesystem::path& folder);

constexpr std::string_view predictions_file = "predictions.csv";
constexpr std::string_view class_scores_file = "class_scores.csv";

/// Reads the classes that another program left in `folder` for the task's test rows, and its scores unless
/// `kind` is none. Throws InputError, naming the file without its folder, on a wrong shape or class.
[[nodiscard]] Prediction read_answers(const std::filesystem::path& folder, const FoldTask& task,
                                      ScoreKind kind);

}  // namespace mdcbench
