#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/read_options.hpp"
#include "core/support/warning.hpp"

namespace mdcbench {

struct CsvRow {
    std::size_t line = 0;            ///< where the row starts, from 1
    std::vector<std::string> cells;  ///< as many as the header has
};

/// A delimited file as UTF-8 text cells: unquoted, with csv_field's guard undone, and without blanks
/// around them unless those were inside quotes. Blank rows and titles above the header are skipped.
struct CsvFile {
    std::vector<std::string> header;  ///< distinct names
    std::vector<CsvRow> rows;
    Warnings warnings;  ///< lines that were skipped, and what was assumed
};

/// Works out the encoding, line ends, delimiter and compression. Throws InputError with file and line.
[[nodiscard]] CsvFile read_csv(const std::filesystem::path& path, const TextFormat& format = {});
/// The same for bytes in memory; `file` names them in messages.
[[nodiscard]] CsvFile parse_csv(std::string_view bytes, const std::string& file,
                                const TextFormat& format = {});

}  // namespace mdcbench
