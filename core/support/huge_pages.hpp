#pragma once

#include <cstddef>
#include <vector>

// For a large array that is read in no order, finding the page costs more than the read.

namespace mdcbench {

/// Asks the system for large pages, before the memory is first written. It may decline.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// An empty vector with such room for `count` items.
template <typename T>
[[nodiscard]] std::vector<T> room_on_huge_pages(std::size_t count) {
    std::vector<T> items;
    items.reserve(count);
    prefer_huge_pages(items.data(), count * sizeof(T));
    return items;
}

}  // namespace mdcbench
