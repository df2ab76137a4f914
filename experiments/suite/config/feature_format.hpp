#pragma once

namespace mdcbench {

/// How encoded features are written for other programs.
enum class FeatureFormat {
    csv,  ///< every cell
    mtx,  ///< Matrix Market: the cells that are not zero
};

}  // namespace mdcbench
