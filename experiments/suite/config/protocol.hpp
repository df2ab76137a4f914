#pragma once

#include "core/table/folds.hpp"

namespace mdcbench {

/// How the rows of every data set in a suite are split, and how often a method meets each split.
struct Protocol {
    FoldOptions folds;
    bool stored_folds = true;  ///< a file's own folds win over `folds`
    std::size_t seeds = 1;     ///< runs of a random method on each fold
};

}  // namespace mdcbench
