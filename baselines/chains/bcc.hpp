#pragma once

#include <memory>

#include "baselines/chains/single_chain.hpp"

namespace mdcbench {

/// Of dimensions r and s over the rows of `y`, in nats.
[[nodiscard]] double mutual_information(const Targets& y, std::size_t r, std::size_t s);

/// The spanning tree of the dimensions with the most mutual information (Kruskal; ties go to the lower pair),
/// directed away from `root`.
[[nodiscard]] std::vector<ChainLink> dependence_tree(const Targets& y, std::size_t root);

struct BccOptions {
    std::size_t root = 0;
    LinkOptions links;
};

/// Bayesian chain classifier (Zaragoza and others, 2011): a chain whose links see their parent in that tree
/// alone.
[[nodiscard]] std::unique_ptr<const Method> make_bcc(const BccOptions& options = {});

}  // namespace mdcbench
