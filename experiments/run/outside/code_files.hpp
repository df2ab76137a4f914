#pragma once

#include <filesystem>
#include <vector>

#include "experiments/suite/config/method_config.hpp"

namespace mdcbench {

/// The code that a program's results depend on, in a fixed order: the files that its command's words name,
/// those under "files", and the source files that any of them may load. `folder` is the config's.
///
/// No language is parsed. A source file beside a script or the config counts if its name, less the ending, is
/// mentioned by the command, a parameter or a file that counts; a folder that is mentioned is searched
/// likewise. That finds Python's import, R's source(), a MATLAB function and the rest, and errs towards a
/// rerun.
[[nodiscard]] std::vector<std::filesystem::path> code_files(const OutsideProgram& program,
                                                            const std::filesystem::path& folder);

}  // namespace mdcbench
