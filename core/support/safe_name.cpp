#include "core/support/safe_name.hpp"

#include "core/support/sha256.hpp"

namespace mdcbench {

std::string safe_name(std::string_view name) {
    constexpr std::size_t longest = 64;
    constexpr std::size_t checksum_digits = 8;
    std::string safe;
    for (const char c : name.substr(0, longest)) {
        const bool alphanumeric = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
        const bool inner_sign = !safe.empty() && (c == '-' || c == '.' || c == '+');
        safe += alphanumeric || inner_sign ? c : '_';
    }
    return !safe.empty() && safe == name ? safe : safe + "_" + sha256(name).substr(0, checksum_digits);
}

}  // namespace mdcbench
