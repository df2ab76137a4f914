#pragma once

#include <cstddef>
#include <vector>

#include "mdcbench/archive.hpp"

namespace mdcbench {

/// The span of each training column, widened to hold 0 to 1, which is where encoded columns lie. A linear
/// part grows surer without limit as a value leaves it, so our own methods hold new values at its edge.
class InputBounds {
public:
    /// Holds nothing back.
    InputBounds() = default;
    explicit InputBounds(const Features& x);
    [[nodiscard]] static InputBounds load(ArchiveReader& archive, std::size_t features);
    void save(ArchiveWriter& archive) const;

    /// `x` itself if it lies within the bounds, so that shared work recognises it.
    [[nodiscard]] Features clamped(const Features& x) const;

private:
    std::vector<double> least_;
    std::vector<double> most_;
};

}  // namespace mdcbench
