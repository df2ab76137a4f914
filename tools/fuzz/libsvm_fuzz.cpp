#include <regex>

#include "tools/fuzz/table_check.hpp"

void mdcbench::fuzz_one(std::string_view bytes) {
    // A large index below the limit makes as many columns, which take a minute under the sanitizers.
    static const std::regex large_index("(^|[^0-9])0*([1-9][0-9]{4,5}|1000000):");
    if (std::regex_search(bytes.begin(), bytes.end(), large_index)) return;
    const std::filesystem::path path =
        fuzz_file((bytes.size() % 2 == 0 ? "0,1 1:1\n" : "") + std::string(bytes));
    fuzz_table(path, {.test = bytes.size() % 3 == 0 ? path : ""});
}
