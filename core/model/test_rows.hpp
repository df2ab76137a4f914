#pragma once

#include <memory>

#include "core/io/table_reader.hpp"
#include "core/model/trained_model.hpp"
#include "mdcbench/dataset.hpp"

namespace mdcbench {

/// The reader's features and targets as the model knows them: see Pipeline::read. Throws InputError.
[[nodiscard]] Dataset read_test_rows(const TrainedModel& trained, std::unique_ptr<TableReader> reader);

}  // namespace mdcbench
