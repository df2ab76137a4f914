#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "core/support/files.hpp"

struct z_stream_s;

namespace mdcbench {

/// The file that a user names for a table of CSV text. It is written like an AtomicFile, and through gzip if
/// its name ends in .gz.
class OutputFile {
public:
    /// Throws InputError, before it touches anything, if the name promises another format.
    explicit OutputFile(const std::filesystem::path& path);

    void write(std::string_view text);
    void commit();

private:
    void pack(std::string_view text, int flush);

    AtomicFile file_;
    std::shared_ptr<z_stream_s> gzip_;
};

}  // namespace mdcbench
