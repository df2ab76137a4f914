#include "core/support/huge_pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace mdcbench {

void prefer_huge_pages(void* memory, std::size_t bytes) {
    constexpr std::size_t page = 2U << 20U;
    if (std::align(page, page, memory, bytes) != nullptr) madvise(memory, bytes / page * page, MADV_HUGEPAGE);
}

}  // namespace mdcbench
