#pragma once

#include <memory>
#include <string>
#include <vector>

#include "mdcbench/export.hpp"

namespace mdcbench {

/// Named columns in memory, for a Pipeline. Copies share the columns that they have so far.
class MDCBENCH_API Frame {
public:
    /// NaN is a missing cell. Both throw InputError on a name that the frame has, or on a length that differs
    /// from the other columns'; this one also on an infinite number.
    void add_numbers(std::string name, std::vector<double> cells);
    /// An empty text is a missing cell.
    void add_categories(std::string name, const std::vector<std::string>& cells);

private:
    friend class FrameReader;
    struct Cells;

    std::vector<std::shared_ptr<const Cells>> columns_;
};

}  // namespace mdcbench
