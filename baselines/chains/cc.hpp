#pragma once

#include <memory>

#include "baselines/chains/single_chain.hpp"

namespace mdcbench {

enum class ChainOrder { given, random };

/// How a chain picks a row's tuple.
enum class ChainSearch {
    greedy,   ///< CC (Read and others, 2009)
    exact,    ///< PCC (Dembczynski, Cheng and Hullermeier, 2010)
    sampled,  ///< MCC (Read, Martino and Luengo, 2014)
};

struct CcOptions {
    ChainSearch search = ChainSearch::greedy;
    ChainOrder order = ChainOrder::given;
    std::size_t draws = 10;  ///< sampled
    /// Each swaps two places in the order, and keeps that if more training rows are then wholly right.
    std::size_t order_steps = 0;
    LinkOptions links;
};

/// One chain over all dimensions, in which each link sees the classes of all the earlier ones.
[[nodiscard]] std::unique_ptr<const Method> make_cc(const CcOptions& options = {});

}  // namespace mdcbench
