#include "core/support/sha256.hpp"

#include <openssl/evp.h>

#include <array>
#include <stdexcept>

namespace mdcbench {

std::string sha256(std::string_view bytes) {
    std::array<unsigned char, 32> digest{};
    if (EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha256(), nullptr) != 1) {
        throw std::runtime_error("OpenSSL could not compute a SHA-256");
    }
    constexpr std::string_view digits = "0123456789abcdef";
    std::string hex;
    for (const unsigned char byte : digest) {
        hex += digits[byte / 16U];
        hex += digits[byte % 16U];
    }
    return hex;
}

}  // namespace mdcbench
