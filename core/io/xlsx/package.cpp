#include "core/io/xlsx/package.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <cstring>
#include <memory>

#include "core/support/limits.hpp"
#include "core/support/text.hpp"

namespace mdcbench {
namespace {

/// Some programs write <x:row> for <row>.
struct PrefixRemover final : pugi::xml_tree_walker {
    bool for_each(pugi::xml_node& node) override {
        if (const char* colon = std::strchr(node.name(), ':')) node.set_name(std::string(colon + 1).c_str());
        return true;
    }
};

}  // namespace

InputError Package::damaged() const {
    return InputError({.file = file_,
                       .cause = "this workbook or zip archive is damaged or cut short",
                       .cure = "copy it again, or open it and use File > Save As"});
}

std::string Package::unpacked(const std::string& path) const {
    const std::unique_ptr<archive, int (*)(archive*)> zip(archive_read_new(), archive_read_free);
    archive_read_support_format_zip_seekable(zip.get());
    if (archive_read_open_memory(zip.get(), bytes_.data(), bytes_.size()) != ARCHIVE_OK) throw damaged();
    while (true) {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(zip.get(), &entry);
        if (status == ARCHIVE_EOF) return {};
        if (status < ARCHIVE_WARN) throw damaged();
        const char* name = archive_entry_pathname(entry);
        if (name != nullptr && lower_case(name) == lower_case(path)) break;
    }
    std::string text;
    std::array<char, 65536> buffer{};
    while (const la_ssize_t count = archive_read_data(zip.get(), buffer.data(), buffer.size())) {
        if (count < 0) throw damaged();
        text.append(buffer.data(), static_cast<std::size_t>(count));
        constexpr double tree_growth = 3;  // the parsed tree is several times its text
        check_table_size(file_, 0, tree_growth * static_cast<double>(text.size()));
    }
    return text;
}

pugi::xml_document Package::part(const std::string& path) const {
    const std::string text = path.empty() ? "" : unpacked(path);
    pugi::xml_document document;
    if (text.empty() && (path.empty() || path.ends_with(".rels"))) return document;
    if (!document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_ws_pcdata_single))
        throw damaged();
    PrefixRemover remover;
    document.traverse(remover);
    return document;
}

}  // namespace mdcbench
