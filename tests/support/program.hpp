#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace mdcbench::testing {

struct Outcome {
    int status = 0;  ///< the exit status, or 128 + the signal that ended the program
    std::string out;
    std::string err;
};

/// Runs the built mdcbench with these arguments in `folder`, and waits for it.
[[nodiscard]] Outcome run_mdcbench(const std::vector<std::string>& arguments,
                                   const std::filesystem::path& folder);

}  // namespace mdcbench::testing
