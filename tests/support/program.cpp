#include "tests/support/program.hpp"

#include "core/support/files.hpp"
#include "core/support/process.hpp"
#include "tests/support/paths.hpp"

namespace mdcbench::testing {

Outcome run_mdcbench(const std::vector<std::string>& arguments, const std::filesystem::path& folder) {
    const TemporaryFolder logs;
    const std::filesystem::path out = logs.path() / "out";
    const std::filesystem::path err = logs.path() / "err";
    // The shell only parts the two streams.
    std::vector<std::string> words{"/bin/sh", "-c", R"(exec "$@" 2>"$0")", err, program_path()};
    words.insert(words.end(), arguments.begin(), arguments.end());
    const ProcessEnd end = run_process({.words = words, .folder = folder, .log = out});
    return {end.kind == ProcessEnd::Kind::exited ? end.code : 128 + end.code, read_file(out), read_file(err)};
}

}  // namespace mdcbench::testing
