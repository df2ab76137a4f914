#include "tests/support/paths.hpp"

#include <cstdlib>
#include <stdexcept>
#include <string>

#include "core/support/files.hpp"

namespace mdcbench::testing {

namespace fs = std::filesystem;

fs::path source_path(std::string_view relative) {
    return fs::path(SOURCE_DIR) / relative;
}

fs::path program_path() {
    return PROGRAM;
}

fs::path outside_path(std::string_view relative) {
    const char* chosen = std::getenv("MDCBENCH_TEST_INPUTS");
    return (chosen != nullptr ? fs::path(chosen) : fs::path(SOURCE_DIR).parent_path() / "shared") / relative;
}

TemporaryFolder::TemporaryFolder() {
    std::string name = (fs::temp_directory_path() / "mdcbench-test-XXXXXX").string();
    if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path TemporaryFolder::write(std::string_view name, std::string_view bytes) const {
    write_file(path_ / name, bytes);
    return path_ / name;
}

}  // namespace mdcbench::testing
