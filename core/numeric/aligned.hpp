#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <vector>

namespace mdcbench {

/// It aligns within a plain allocation. The aligned operator new of glibc cannot reuse a block that it has
/// freed for another of the same size, so a loop that calls it may spread over a gigabyte.
template <typename T>
struct CacheLineAllocator {
    using value_type = T;
    static constexpr std::size_t line = 64;

    CacheLineAllocator() = default;
    template <typename U>
    explicit CacheLineAllocator(const CacheLineAllocator<U>& /*other*/) {}

    /// The byte before the result holds its distance from the start of the allocation.
    T* allocate(std::size_t count) {
        auto* const start = static_cast<unsigned char*>(::operator new(count * sizeof(T) + line));
        const std::size_t offset = line - reinterpret_cast<std::uintptr_t>(start) % line;
        start[offset - 1] = static_cast<unsigned char>(offset);
        return reinterpret_cast<T*>(start + offset);
    }
    void deallocate(T* memory, std::size_t /*count*/) {
        auto* const bytes = reinterpret_cast<unsigned char*>(memory);
        ::operator delete(bytes - bytes[-1]);
    }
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
