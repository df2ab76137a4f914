#pragma once

#include <memory>

#include "mdcbench/method.hpp"

namespace mdcbench {

/// `method`, made to take blank target cells. Targets that are blank in the same rows form a part, and it is
/// fitted to each part on the rows that have it. Without blanks the model is the method's own.
[[nodiscard]] std::unique_ptr<const Method> split_by_target(std::unique_ptr<const Method> method);

/// Writes the version of a built-in method, and then its model, which may be one of parts.
void save_with_version(const Model& model, std::size_t version, ArchiveWriter& archive);
/// Reads that, for a version of at most `newest`.
[[nodiscard]] std::unique_ptr<const Model> load_with_version(const Method& method, std::size_t newest,
                                                             ArchiveReader& archive, const Shape& shape);

}  // namespace mdcbench
