#include "experiments/run/plan/environment.hpp"

#include <fstream>

#include "core/support/embedded.hpp"
#include "core/support/parallel.hpp"
#include "core/support/text.hpp"

namespace mdcbench {
namespace {

#ifdef __clang__
constexpr std::string_view compiler_name = "Clang " __clang_version__;
#else
constexpr std::string_view compiler_name = "GCC " __VERSION__;
#endif

std::string processor_model() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
    }
    return "unknown";
}

}  // namespace

Environment this_environment() {
    return {std::string(program_version()), std::string(trim(compiler_name)), processor_model(),
            thread_count()};
}

}  // namespace mdcbench
