#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/io/read_options.hpp"
#include "core/support/text_input.hpp"

namespace mdcbench {

struct CsvLayout {
    char delimiter = ',';
    std::size_t header_line = 0;      ///< 0 if there is no header
    std::vector<std::string> header;  ///< a cell per column, perhaps empty
    std::vector<std::string> warnings;
};

/// Works out from the first rows what `format` leaves open, and leaves `input` just after the header.
/// Throws InputError if the input is empty or is not text.
[[nodiscard]] CsvLayout find_layout(TextInput& input, const TextFormat& format);

}  // namespace mdcbench
