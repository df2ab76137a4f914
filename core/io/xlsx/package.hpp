#pragma once

#include <pugixml.hpp>
#include <string>
#include <utility>

#include "mdcbench/error.hpp"

namespace mdcbench {

/// The XML parts of a workbook, which is a zip archive.
class Package {
public:
    Package(std::string bytes, std::string file) : bytes_(std::move(bytes)), file_(std::move(file)) {}

    /// The part at `path`, without the prefixes of its element names. Throws InputError if it is damaged or
    /// absent. An empty path, and an absent list of links, give an empty document.
    [[nodiscard]] pugi::xml_document part(const std::string& path) const;
    [[nodiscard]] InputError damaged() const;
    [[nodiscard]] const std::string& file() const { return file_; }

private:
    [[nodiscard]] std::string unpacked(const std::string& path) const;

    std::string bytes_;
    std::string file_;
};

}  // namespace mdcbench
