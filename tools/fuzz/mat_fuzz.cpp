#include "core/io/read.hpp"
#include "tools/fuzz/fuzz.hpp"

// matio runs in a child process, so this guides by our own checks and layouts alone.
void mdcbench::fuzz_one(std::string_view bytes) {
    const LabelledTable data = read_labelled_table(fuzz_file(bytes));
    fuzz_require(data.y.rows() == data.features.rows);
}
