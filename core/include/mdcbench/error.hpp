#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

#include "mdcbench/export.hpp"

namespace mdcbench {

/// A fault in a file, config or option that the user can correct.
/// Reads "file:line: key: cause; cure", less the parts that are empty.
class MDCBENCH_API InputError : public std::runtime_error {
public:
    struct Details {
        std::string file;
        std::size_t line = 0;  ///< from 1; 0 if there is none
        std::string key;       ///< a JSON path, option or parameter
        std::string cause;
        std::string cure;
    };

    explicit InputError(Details details);
    [[nodiscard]] const Details& details() const { return details_; }

private:
    Details details_;
};

}  // namespace mdcbench
