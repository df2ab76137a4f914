#include "core/io/arff/arff_targets.hpp"
#include "core/io/label_file.hpp"
#include "tools/fuzz/fuzz.hpp"

void mdcbench::fuzz_one(std::string_view bytes) {
    for (const std::size_t column : meka_targets(bytes, 10)) fuzz_require(column < 10);
    static_cast<void>(listed_labels(bytes, "labels.xml"));
}
