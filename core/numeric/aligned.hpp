#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <vector>

namespace mdcbench {

template <typename T>
struct CacheLineAllocator {
    using value_type = T;
    static constexpr std::align_val_t alignment{64};

    CacheLineAllocator() = default;
    template <typename U>
    explicit CacheLineAllocator(const CacheLineAllocator<U>& /*other*/) {}

    T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), alignment)); }
    void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, alignment); }
    bool operator==(const CacheLineAllocator&) const = default;
};

/// A vector that starts on a cache line, so that the kernels' loads do not straddle two.
template <typename T>
using AlignedVector = std::vector<T, CacheLineAllocator<T>>;

/// Asks for the cache lines of `values`. GCC takes a function that only prefetches to have no effect, and
/// drops the call unless it is inlined.
template <typename T>
[[gnu::always_inline]] inline void prefetch(std::span<const T> values) {
    if (values.empty()) return;
    for (std::size_t at = 0; at < values.size(); at += 64 / sizeof(T)) __builtin_prefetch(&values[at]);
    __builtin_prefetch(&values.back());
}

}  // namespace mdcbench
