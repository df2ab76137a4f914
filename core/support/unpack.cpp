#include "core/support/unpack.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <memory>

#include "core/support/text.hpp"

namespace mdcbench {

std::optional<std::string> unpack_member(std::string_view bytes, std::string_view path,
                                         const std::function<void(std::size_t)>& check_size) {
    const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
    const auto damaged = [&] {
        const char* reason = archive_error_string(reader.get());
        return DamagedArchive(reason != nullptr ? reason : "it is damaged");
    };
    if (bytes.starts_with("Rar!")) {
        archive_read_support_format_rar(reader.get());
        archive_read_support_format_rar5(reader.get());
    } else {
        archive_read_support_format_zip_seekable(reader.get());
    }
    if (archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) throw damaged();
    while (true) {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(reader.get(), &entry);
        if (status == ARCHIVE_EOF) return std::nullopt;
        if (status < ARCHIVE_WARN) throw damaged();
        const char* name = archive_entry_pathname(entry);
        if (name != nullptr && lower_case(name) == lower_case(path)) break;
    }
    std::string content;
    std::array<char, 65536> buffer{};
    while (const la_ssize_t count = archive_read_data(reader.get(), buffer.data(), buffer.size())) {
        if (count < 0) throw damaged();
        content.append(buffer.data(), static_cast<std::size_t>(count));
        check_size(content.size());
    }
    return content;
}

}  // namespace mdcbench
