#pragma once

#include <boost/align/aligned_allocator_adaptor.hpp>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace mdcbench {

/// A vector that starts on a cache line, so that the kernels' loads do not straddle two. It aligns within a
/// plain allocation. The aligned operator new of glibc cannot reuse a block that it has freed for another of
/// the same size, so a loop that calls it may spread over a gigabyte.
template <typename T>
using AlignedVector = std::vector<T, boost::alignment::aligned_allocator_adaptor<std::allocator<T>, 64>>;

/// Asks for the cache lines of `values`. GCC takes a function that only prefetches to have no effect, and
/// drops the call unless it is inlined.
template <typename T>
[[gnu::always_inline]] inline void prefetch(std::span<const T> values) {
    if (values.empty()) return;
    for (std::size_t at = 0; at < values.size(); at += 64 / sizeof(T)) __builtin_prefetch(&values[at]);
    __builtin_prefetch(&values.back());
}

}  // namespace mdcbench
