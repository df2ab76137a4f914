#include "core/io/xlsx/package.hpp"

#include <cstring>

#include "core/support/limits.hpp"
#include "core/support/unpack.hpp"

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

std::string Package::unpacked(const std::string& path) const try {
    const auto check_size = [&](std::size_t bytes) {
        constexpr double tree_growth = 3;  // the parsed tree is several times its text
        check_table_size(file_, 0, tree_growth * static_cast<double>(bytes));
    };
    return unpack_member(bytes_, path, check_size).value_or("");
} catch (const DamagedArchive&) {
    throw damaged();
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
