#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/model/registry.hpp"
#include "core/table/encoding.hpp"
#include "experiments/results/model_summary.hpp"
#include "experiments/suite/catalog/catalog.hpp"

namespace mdcbench {

/// Where a model came from.
struct TrainingRecord {
    std::string program_version;
    std::string dataset;
    std::size_t rows = 0;
    std::uint64_t seed = 0;
    std::vector<std::string> missing_words;  ///< TextFormat::missing, which holds for later files too
    std::vector<std::string> warnings;       ///< the fit's own
};

/// A model with all that it takes to go from a file's cells to the user's class names.
struct TrainedModel {
    TrainingRecord training;
    MethodSettings settings;
    Encoding encoding;
    std::vector<DimensionRecord> targets;
    std::unique_ptr<const Model> model;
};

/// Encodes all rows and fits the method on them. Throws InputError if the method cannot take them.
[[nodiscard]] TrainedModel train_model(const LoadedDataset& dataset, const MethodSettings& settings,
                                       std::uint64_t seed = 0);

}  // namespace mdcbench
