#pragma once

#include <string>
#include <vector>

#include "experiments/report/bundle/zip.hpp"

namespace mdcbench {

/// This account's names and this machine's, but for those that many have, such as root.
[[nodiscard]] std::vector<std::string> own_names();

/// Throws InputError, with the file and the line, if a path or a text among `files` has one of `names` as a
/// word, or an absolute path of this machine outside the system's folders.
void require_anonymous(const PackedFiles& files, const std::vector<std::string>& names);

}  // namespace mdcbench
