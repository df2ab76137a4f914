#include "experiments/suite/config/config.hpp"
#include "tools/fuzz/fuzz.hpp"

namespace mdcbench {

/// Reading a config runs nothing. One that is accepted must read back from its filled-in text.
void fuzz_one(std::string_view bytes) {
    const std::string text = config_text(parse_config(bytes, "suite.json"));
    try {
        fuzz_require(config_text(parse_config(text, "suite.json")) == text);
    } catch (const InputError&) {
        fuzz_require(false);
    }
}

}  // namespace mdcbench
