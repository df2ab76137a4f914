#pragma once

#include <filesystem>
#include <map>
#include <pugixml.hpp>
#include <string>
#include <utility>

#include "mdcbench/error.hpp"

namespace mdcbench {

/// A link from one part of the package to another.
struct PartLink {
    std::string type;  ///< the last word of its address: "worksheet", "styles"
    std::string path;
};

/// By their ids.
using PartLinks = std::map<std::string, PartLink>;

/// The XML parts of a workbook, which is a zip archive.
class Package {
public:
    Package(std::string bytes, std::string file) : bytes_(std::move(bytes)), file_(std::move(file)) {}

    /// The part at `path`, without the prefixes of its element names. Throws InputError if it is damaged or
    /// absent. An empty path, and an absent list of links, give an empty document.
    [[nodiscard]] pugi::xml_document part(const std::string& path) const;
    /// `owner` is empty for the links of the package itself.
    [[nodiscard]] PartLinks links_of(const std::filesystem::path& owner) const;
    /// The path of the part that an element's attribute r:id points to.
    [[nodiscard]] std::string path_of(const pugi::xml_node& element, const PartLinks& links) const;
    [[nodiscard]] InputError damaged() const;
    [[nodiscard]] const std::string& file() const { return file_; }

private:
    std::string bytes_;
    std::string file_;
};

}  // namespace mdcbench
