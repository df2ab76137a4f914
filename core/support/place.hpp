#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "mdcbench/error.hpp"

namespace mdcbench {

/// What a caller knows of where a fault lies, and the code that found it did not.
struct ErrorPlace {
    std::string file;
    std::size_t line = 0;
    std::string key;
    std::string_view separator = ": ";  ///< between this key and the error's own
    std::string folder;                 ///< shown in place of the folder of the error's own file
};

/// `error` with its key below the place's, and with the place's file and line unless it names a file.
[[nodiscard]] InputError placed(const InputError& error, const ErrorPlace& place);

}  // namespace mdcbench
