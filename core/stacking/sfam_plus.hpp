#pragma once

#include <memory>

#include "core/stacking/blend.hpp"
#include "mdcbench/sfam.hpp"

namespace mdcbench {

enum class Decoding {
    by_dimension,  ///< SFAM+: each dimension's likeliest class
    joint,         ///< SFAM+joint: the likeliest combination of classes (see Combinations)
};

/// SFAM's selective model over `augmenters`, blended with the trees among them (see Blend). Both
/// decodings give the same probabilities, from a fit that is shared work.
[[nodiscard]] std::unique_ptr<const Method> make_sfam_plus(Augmenters augmenters,
                                                           const BlendOptions& options = {},
                                                           Decoding decoding = Decoding::by_dimension);

}  // namespace mdcbench
