#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mdcbench {

/// A silent child process that may take `bytes` more memory than it starts with, and processor time in
/// proportion. This contains accidents; it is no defence against code that an input manages to run.
struct Sandbox {
    using Work = std::function<std::string()>;

    std::string_view input;  ///< the content of the file that is the child's standard input
    double bytes = 0;

    /// The result of `work` in a fork of this process. Nothing if it throws, crashes or goes beyond a limit.
    [[nodiscard]] std::optional<std::string> run(const Work& work) const;
    /// The same for a program that calls serve(). Unlike a fork, it cannot inherit a lock that another thread
    /// holds, nor call the fork handlers of the host's libraries.
    [[nodiscard]] std::optional<std::string> run_program(std::vector<std::string> words) const;
    [[noreturn]] static void serve(const Work& work, double bytes);
};

/// The command line, if this code is in the shared library and the two lie in one folder, as they do in the
/// Python package.
[[nodiscard]] std::optional<std::filesystem::path> program_beside_library();

}  // namespace mdcbench
