#include "tools/fuzz/table_check.hpp"

void mdcbench::fuzz_one(std::string_view bytes) {
    const std::filesystem::path path =
        fuzz_file((bytes.size() % 2 == 0 ? "0,1 1:1\n" : "") + std::string(bytes));
    fuzz_table(path, {.test = bytes.size() % 3 == 0 ? path : ""});
}
