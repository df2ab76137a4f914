#pragma once

#include <memory>

#include "core/io/table_reader.hpp"

namespace mdcbench {

[[nodiscard]] std::unique_ptr<TableReader> open_csv(TextInput input, const TextFormat& format);

}  // namespace mdcbench
