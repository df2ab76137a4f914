#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace mdcbench {

/// An estimator that Python makes, as the parameters of a method name it.
struct PythonClass {
    /// What the name of an object starts with, if the Python program that calls the library holds it.
    static constexpr std::string_view object_prefix = "object:";
    /// The keys of a part that are no arguments of the class.
    static constexpr std::array<std::string_view, 4> own_keys{"python", "files", "time_limit", "sparse"};

    std::string name;                ///< "FILE.py:NAME" or "MODULE:NAME"
    std::string parameters = "{}";   ///< a JSON object
    std::vector<std::string> files;  ///< more files that its results depend on
    double time_limit = 3600;        ///< seconds for each fit or prediction in a worker
    bool sparse = false;             ///< whether it gets sparse matrices
    std::string key;                 ///< the parameter that names it, for messages

    [[nodiscard]] bool is_object() const { return name.starts_with(object_prefix); }
};

}  // namespace mdcbench
