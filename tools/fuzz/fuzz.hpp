#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include "mdcbench/error.hpp"

// Include this once, in a file NAME_fuzz.cpp that defines fuzz_one.

namespace mdcbench {

/// Tries one input. An InputError is a proper refusal; any other exception is a finding.
void fuzz_one(std::string_view bytes);

inline void fuzz_require(bool promise) {
    if (!promise) std::abort();
}

/// The path of a file in memory that holds `bytes` until the next call.
inline std::filesystem::path fuzz_file(std::string_view bytes) {
    static const int file = memfd_create("input", 0);
    fuzz_require(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
    return "/proc/self/fd/" + std::to_string(file);
}

}  // namespace mdcbench

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        mdcbench::fuzz_one(size == 0 ? "" : std::string_view(reinterpret_cast<const char*>(data), size));
    } catch (const mdcbench::InputError&) {
        return 0;
    }
    return 0;
}
