#pragma once

#include <filesystem>

#include "experiments/run/plan/plan.hpp"

namespace mdcbench {

/// Writes the stored predictions as predictions/DATASET/METHOD.csv in the result folder: a line per tested
/// row with its fold, its number in the data's file (both from 1), a class name per target, its ids, and any
/// probabilities.
void write_prediction_files(const Plan& plan, const std::filesystem::path& folder);

/// Removes every file that write_prediction_files wrote in the folder, and says whether there was any. Call
/// it when the folder's scores are replaced.
bool remove_prediction_files(const std::filesystem::path& folder);

}  // namespace mdcbench
