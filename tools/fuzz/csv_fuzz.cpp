#include "tools/fuzz/table_check.hpp"

void mdcbench::fuzz_one(std::string_view bytes) {
    const std::filesystem::path path = fuzz_file(bytes);
    ReadOptions options{.targets = {"1"}};
    if (bytes.size() % 4 == 1) options.test = path;
    if (bytes.size() % 4 == 2) options.group = "2";
    if (bytes.size() % 4 == 3) options.format = {.header_line = 0, .decimal = DecimalMark::comma};
    if (bytes.size() % 16 == 4) options.format.encoding = "CP932";
    fuzz_table(path, options);
}
