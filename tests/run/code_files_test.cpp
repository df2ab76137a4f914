#include "experiments/run/outside/code_files.hpp"

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "tests/support/paths.hpp"

namespace mdcbench::testing {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

/// Which of `files` count for a program whose config is in suite/.
Names code_among(const std::map<std::string, std::string>& files, const OutsideProgram& program) {
    const TemporaryFolder root;
    for (const auto& [name, text] : files) root.write("suite/" + name, text);
    fs::create_directory_symlink(".", root.path() / "suite/import");  // a loop that scripts mention
    Names found;
    for (const fs::path& file : code_files(program, root.path() / "suite"))
        found.insert(fs::relative(file, root.path() / "suite"));
    return found;
}

TEST(CodeFiles, FollowPythonsImportsThroughModulesAndPackages) {
    EXPECT_EQ(code_among(
                  {{"mine.py", "import helper\nfrom nets.deep import layers  # see venv/lib/tool, notes.txt"},
                   {"helper.py", "import second, mine"},
                   {"second.cpython-311.so", std::string(1, '\0')},
                   {"nets/__init__.py", ""},
                   {"nets/deep/layers.py", "from ..shared import size"},
                   {"nets/shared.py", ""},
                   {"nets/unused.py", ""},
                   {"other.py", "import helper"},
                   {"notes.txt", "other"},
                   {"venv/pyvenv.cfg", ""},
                   {"venv/lib/tool.py", ""}},
                  {.command = {"python3", "mine.py"}}),
              (Names{"mine.py", "helper.py", "second.cpython-311.so", "nets/__init__.py",
                     "nets/deep/layers.py", "nets/shared.py"}));
}

TEST(CodeFiles, FollowOtherLanguagesAndPaths) {
    EXPECT_EQ(code_among({{"mine.R", R"(source("my utils-2.R"); source("../lib/fit.R"))"},
                          {"my utils-2.R", ""},
                          {"../lib/fit.R", ""}},
                         {.command = {"Rscript", "mine.R"}}),
              (Names{"mine.R", "my utils-2.R", "../lib/fit.R"}));
    EXPECT_EQ(
        code_among({{"go.sh", "python3 src/train.py $1"}, {"src/train.py", "import net"}, {"src/net.py", ""}},
                   {.command = {"sh", "go.sh"}}),
        (Names{"go.sh", "src/train.py", "src/net.py"}));
}

TEST(CodeFiles, StartFromTheCommandAndTheParameters) {
    EXPECT_EQ(code_among({{"mine.m", "w = solve(x);"}, {"solve.m", ""}, {"old.m", ""}},
                         {.command = {"matlab", "-batch", "mine('{folder}')"}}),
              (Names{"mine.m", "solve.m"}));
    EXPECT_EQ(code_among({{"kit/__main__.py", ""}, {"kit/wide.py", ""}, {"kit/narrow.py", ""}},
                         {.command = {"python3", "-m", "kit"}, .parameters = {{.json = R"("wide")"}}}),
              (Names{"kit/__main__.py", "kit/wide.py"}));
}

}  // namespace
}  // namespace mdcbench::testing
