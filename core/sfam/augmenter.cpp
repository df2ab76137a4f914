#include "mdcbench/augmenter.hpp"

#include <stdexcept>

namespace mdcbench {

void FittedAugmenter::save(ArchiveWriter& /*archive*/) const {
    throw std::logic_error("this augmenter does not implement save");
}

std::shared_ptr<const FittedAugmenter> Augmenter::load(ArchiveReader& /*archive*/,
                                                       const Shape& /*shape*/) const {
    throw std::logic_error("the augmenter '" + name() + "' does not implement load");
}

}  // namespace mdcbench
