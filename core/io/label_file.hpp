#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mdcbench {

/// The labels that Mulan's XML file names, nested ones included; none if it is some other XML. Such a file
/// can name the targets of a table in any format.
[[nodiscard]] std::vector<std::string> listed_labels(std::string_view xml, const std::string& file);

}  // namespace mdcbench
