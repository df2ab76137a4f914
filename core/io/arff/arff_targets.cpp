#include "core/io/arff/arff_targets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <pugixml.hpp>

#include "core/support/inflate.hpp"
#include "core/support/numbers.hpp"
#include "core/support/text.hpp"
#include "core/support/text_input.hpp"

namespace mdcbench {
namespace {

bool has_tag(const pugi::xml_node& node, std::string_view tag) {
    const std::string_view name = node.name();
    return name.substr(name.find(':') + 1) == tag;
}

struct LabelCollector final : pugi::xml_tree_walker {
    bool for_each(pugi::xml_node& node) override {
        if (has_tag(node, "label")) names.emplace_back(node.attribute("name").value());
        return true;
    }
    std::vector<std::string> names;
};

}  // namespace

std::vector<std::size_t> meka_targets(std::string_view relation, std::size_t columns) {
    for (std::size_t at = relation.find("-C ", relation.find(':')); at != std::string_view::npos;
         at = relation.find("-C ", at + 1)) {
        std::string_view rest = trim(relation.substr(at + 2));
        const bool last = take_symbol(rest, "-");
        const auto count = plain_number(take_digits(rest));
        if (!count || (relation[at - 1] != ' ' && relation[at - 1] != ':')) continue;
        if (*count > static_cast<double>(columns)) {
            throw InputError(
                {.cause = fmt::format("the relation's -C marks {} targets, but there are {} attributes",
                                      *count, columns),
                 .cure = "correct it, or name the targets with --targets"});
        }
        std::vector<std::size_t> targets(static_cast<std::size_t>(*count));
        std::iota(targets.begin(), targets.end(), last ? columns - targets.size() : 0);
        return targets;
    }
    return {};
}

std::vector<std::filesystem::path> mulan_paths(const std::filesystem::path& arff) {
    const std::string stem = without_gz(arff).stem().string();
    std::vector<std::filesystem::path> paths{arff.parent_path() / (stem + ".xml"),
                                             arff.parent_path() / (stem + ".XML")};
    for (const std::string_view part : {"-train", "-test", "_train", "_test"}) {
        if (stem.ends_with(part))
            paths.push_back(arff.parent_path() / (stem.substr(0, stem.size() - part.size()) + ".xml"));
    }
    return paths;
}

std::vector<std::string> mulan_labels(std::string_view xml, const std::string& file) {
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
             .cure = "correct it, or name the targets with --targets"});
    }
    LabelCollector labels;
    if (has_tag(document.document_element(), "labels")) document.document_element().traverse(labels);
    return labels.names;
}

}  // namespace mdcbench
