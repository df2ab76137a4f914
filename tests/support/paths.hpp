#pragma once

#include <filesystem>
#include <string_view>

namespace mdcbench::testing {

/// A path from the project's root.
[[nodiscard]] std::filesystem::path source_path(std::string_view relative);
/// The built command-line program.
[[nodiscard]] std::filesystem::path program_path();
/// A path in the folder of outside inputs (data, cases, reference figures) that cannot be shipped:
/// MDCBENCH_TEST_INPUTS, or else `shared` beside the project.
[[nodiscard]] std::filesystem::path outside_path(std::string_view relative);

/// A new empty folder that is removed with this object.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Writes a file in the folder and returns its path.
    std::filesystem::path write(std::string_view name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

}  // namespace mdcbench::testing

/// Skips the test, with a message, if the outside inputs are not on this machine.
#define SKIP_WITHOUT_OUTSIDE_INPUTS()                                     \
    if (!std::filesystem::exists(::mdcbench::testing::outside_path("."))) \
    GTEST_SKIP() << "needs the outside inputs; set MDCBENCH_TEST_INPUTS to their folder"
