#include <archive.h>
#include <archive_entry.h>

#include <array>

#include "tools/fuzz/table_check.hpp"

namespace {

/// The input is the XML of these parts, with a line of = between them, since a change within a zip archive
/// would only break its checksum.
std::string zipped(std::string_view parts) {
    constexpr std::array names{
        "xl/sheet.xml", "xl/styles.xml", "xl/strings.xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels",
        "_rels/.rels"};
    constexpr std::string_view separator = "\n=\n";
    std::string bytes(2 * parts.size() + 16384, '\0');
    std::size_t used = 0;
    archive* zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_open_memory(zip, bytes.data(), bytes.size(), &used);
    for (const char* name : names) {
        const std::string_view part = parts.substr(0, parts.find(separator));
        parts.remove_prefix(std::min(parts.size(), part.size() + separator.size()));
        archive_entry* entry = archive_entry_new();
        archive_entry_set_pathname(entry, name);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, std::ssize(part));
        archive_write_header(zip, entry);
        archive_write_data(zip, part.data(), part.size());
        archive_entry_free(entry);
    }
    archive_write_free(zip);
    bytes.resize(used);
    return bytes;
}

}  // namespace

void mdcbench::fuzz_one(std::string_view bytes) {
    fuzz_table(fuzz_file(bytes.starts_with("PK") ? std::string(bytes) : zipped(bytes)), {.targets = {"1"}});
}
