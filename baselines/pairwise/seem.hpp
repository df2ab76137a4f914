#pragma once

#include <memory>
#include <span>

#include "baselines/parts/pairs.hpp"

namespace mdcbench {

/// Writes the stacked features of one opinion: +weight at the class it names and -weight at the
/// dimension's other classes.
void stack_opinion(std::size_t named, double weight, std::span<double> features);

/// Stacked dependency exploitation (Jia and Zhang, 2020). Pairwise classifiers give opinions, each is
/// weighted by how many of the row's k nearest training rows it gets right, and a second classifier per
/// dimension decides from those. With one dimension it is BR.
[[nodiscard]] std::unique_ptr<const Method> make_seem(const PairwiseOptions& options = {});

}  // namespace mdcbench
