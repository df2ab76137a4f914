#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "core/support/text_input.hpp"

namespace mdcbench {

/// Says what libarchive found wrong.
class DamagedArchive : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The file at `path`, in any letter case, inside a zip or RAR archive; nothing if it has none. `check_size`
/// sees the declared size and the size as it grows, and throws to set a limit. Throws DamagedArchive.
[[nodiscard]] std::optional<std::string> unpack_member(std::string_view bytes, std::string_view path,
                                                       const std::function<void(std::size_t)>& check_size);

/// The source's first bytes, which it will then give again.
[[nodiscard]] std::string peek(ByteSource& source);

/// Unpacks one or more gzip or zlib streams. Reading throws InputError if they are damaged or cut short.
/// libarchive cannot do this: it does not verify gzip's checksum, and does not read the zlib streams of MAT
/// files.
[[nodiscard]] ByteSource inflated(ByteSource packed, std::string file);

/// The bytes of `source`, unpacked if they are compressed with gzip, bzip2 or xz. Throws InputError, also
/// while it is read, if they are damaged or cut short.
[[nodiscard]] ByteSource unpacked(ByteSource source, std::string file);

/// Throws InputError if `bytes` are compressed, and unpack to more than the limits of limits.hpp allow.
/// Unpacking alone is far quicker than parsing, and needs no memory.
void check_unpacked_size(std::string_view bytes, const std::string& file);

/// `path` less an ending .gz, .bz2 or .xz.
[[nodiscard]] std::filesystem::path without_packing(std::filesystem::path path);

}  // namespace mdcbench
