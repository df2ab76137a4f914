#include "core/io/label_file.hpp"

#include <algorithm>
#include <pugixml.hpp>

#include "core/support/lists.hpp"
#include "core/support/text.hpp"
#include "core/support/text_input.hpp"

namespace mdcbench {

std::vector<std::string> listed_labels(std::string_view xml, const std::string& file) {
    const std::string text = decode_text(xml, file);
    pugi::xml_document document;
    const pugi::xml_parse_result parsed =
        document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!parsed) {
        const std::string_view before =
            std::string_view(text).substr(0, static_cast<std::size_t>(parsed.offset));
        throw InputError(
            {.file = file,
             .line = 1 + static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n')),
             .cause = "the label file is not valid XML (" + lower_case(parsed.description()) + ")",
             .cure = "correct it, or name the targets",
             .options = {{"targets"}}});
    }
    const pugi::xpath_node_set labels = document.document_element().select_nodes(
        "self::*[local-name()='labels']/descendant::*[local-name()='label']");
    return mapped(labels, [](const pugi::xpath_node& label) {
        return std::string(label.node().attribute("name").value());
    });
}

}  // namespace mdcbench
