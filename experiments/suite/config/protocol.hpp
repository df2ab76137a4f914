#pragma once

#include "core/table/folds.hpp"

namespace mdcbench {

/// How the rows of every data set in a suite are split.
struct Protocol {
    FoldOptions folds;
    bool stored_folds = true;  ///< a file's own folds win over `folds`
};

}  // namespace mdcbench
