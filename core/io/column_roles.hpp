#pragma once

#include <cstddef>
#include <vector>

#include "core/io/table_reader.hpp"

namespace mdcbench {

/// What each column of a file is read for.
struct ColumnRoles {
    std::vector<ColumnRequest> requests;  ///< the features, the targets, and any group, time, ids and weight
    std::size_t features = 0;
    std::size_t targets = 0;
    std::vector<bool> as_text;       ///< per feature: it is listed as free text
    bool time_gives_cycles = false;  ///< there is a time column, and it has no other role
    std::vector<bool> as_written;    ///< per target: it is listed as nominal, so each of its texts is a class
};

/// Takes the targets from `options`, else from a Mulan XML file, else from the file itself; there may be
/// none. Labels of the file that are not among them are no features. Adds the columns left out and the XML
/// file to `data`.
[[nodiscard]] ColumnRoles assign_roles(const TableReader& reader, const ReadOptions& options,
                                       LabelledTable& data);

}  // namespace mdcbench
