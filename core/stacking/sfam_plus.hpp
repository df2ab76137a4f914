#pragma once

#include <memory>

#include "core/stacking/combinations.hpp"
#include "core/stacking/selective_member.hpp"
#include "mdcbench/sfam.hpp"

namespace mdcbench {

/// A stack of two: SFAM's selective model over `augmenters`, and the mean of the trees among them, in a
/// MixturePool. Both decodings give the same probabilities, from a fit that is shared work.
[[nodiscard]] std::unique_ptr<const Method> make_sfam_plus(Augmenters augmenters,
                                                           const SfamPlusOptions& options = {},
                                                           Decoding decoding = Decoding::by_dimension);

}  // namespace mdcbench
