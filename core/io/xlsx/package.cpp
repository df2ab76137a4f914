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

pugi::xml_document Package::part(const std::string& path) const try {
    const auto check_size = [&](std::size_t bytes) {
        constexpr double tree_growth = 3;  // the parsed tree is several times its text
        check_table_size(file_, 0, tree_growth * static_cast<double>(bytes));
    };
    const std::string text = path.empty() ? "" : unpack_member(bytes_, path, check_size).value_or("");
    pugi::xml_document document;
    if (text.empty() && (path.empty() || path.ends_with(".rels"))) return document;
    if (!document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_ws_pcdata_single))
        throw damaged();
    PrefixRemover remover;
    document.traverse(remover);
    return document;
} catch (const DamagedArchive&) {
    throw damaged();
}

PartLinks Package::links_of(const std::filesystem::path& owner) const {
    const pugi::xml_document document =
        part((owner.parent_path() / "_rels" / (owner.filename().string() + ".rels")).string());
    PartLinks links;
    for (const pugi::xml_node& link : document.document_element().children("Relationship")) {
        const std::string type = link.attribute("Type").value();
        const std::filesystem::path target = owner.parent_path() / link.attribute("Target").value();
        links[link.attribute("Id").value()] = {type.substr(type.rfind('/') + 1),
                                               target.lexically_normal().relative_path().string()};
    }
    return links;
}

std::string Package::path_of(const pugi::xml_node& element, const PartLinks& links) const {
    const pugi::xml_attribute id = element.find_attribute([](const pugi::xml_attribute& attribute) {
        return std::string_view(attribute.name()).ends_with(":id");
    });
    const auto link = links.find(id.value());
    if (link == links.end()) throw damaged();
    return link->second.path;
}

}  // namespace mdcbench
