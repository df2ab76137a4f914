#include "tools/fuzz/table_check.hpp"

void mdcbench::fuzz_one(std::string_view bytes) {
    const std::filesystem::path path = fuzz_file("@relation " + std::string(bytes));
    ReadOptions options;
    if (bytes.size() % 3 == 1) options = {.targets = {"1"}, .test = path};
    if (bytes.size() % 3 == 2) options = {.targets = {"1"}, .nominal = {"2"}, .numeric = {"3"}};
    fuzz_table(path, options);
}
