#include "core/numeric/gram/store.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "core/support/huge_pages.hpp"
#include "core/support/limits.hpp"
#include "core/support/parallel.hpp"
#include "core/support/shared_work.hpp"

namespace mdcbench {
namespace {

std::atomic<std::size_t> chosen_budget = 0;
std::atomic<std::size_t> held_bytes = 0;

/// The time, in multiply-adds, to read a distance from memory and to write it there for the first time.
constexpr double terms_per_read = 96;
constexpr double terms_per_write = 192;

bool pays_to_hold(const Points<float>& points, double passes) {
    // The matrix of so few rows costs little, and serves the smallest pairs of classes.
    constexpr std::size_t few_rows = 2048;
    return points.size() <= few_rows ||
           passes * (points.cost() - terms_per_read) > points.cost() + terms_per_write;
}

}  // namespace

std::shared_ptr<const KernelStore> KernelStore::of(const Features& x, double passes, Context& context) {
    KernelStore store;
    store.points_ = SharedWork::share<Points<float>>(
        context, "points", {x.identity()}, [&](Context&) { return Points<float>(x, centre_of(x)); });
    if (!pays_to_hold(*store.points_, passes)) return std::make_shared<const KernelStore>(std::move(store));
    return SharedWork::share<KernelStore>(context, "distances", {x.identity()}, [&](Context&) {
        store.hold();
        return store;
    });
}

void KernelStore::set_budget(std::size_t bytes) {
    chosen_budget = bytes;
}

std::shared_ptr<float> KernelStore::room_for(std::size_t count) {
    constexpr double most_for_one = 3e9;
    const std::size_t bytes = count * sizeof(float);
    const double budget =
        chosen_budget > 0 ? static_cast<double>(chosen_budget)
                          : std::min(memory_limit() / 4, most_for_one * static_cast<double>(thread_count()));
    if (static_cast<double>(bytes) > most_for_one) return nullptr;
    const bool fits = static_cast<double>(held_bytes += bytes) <= budget;
    void* room = fits ? std::aligned_alloc(64, bytes) : nullptr;
    if (room == nullptr) {
        held_bytes -= bytes;
        return nullptr;
    }
    prefer_huge_pages(room, bytes);
    return {static_cast<float*>(room), [bytes](float* memory) {
                std::free(memory);
                held_bytes -= bytes;
            }};
}

bool KernelStore::is_quicker_to_read() const {
    return points_->cost() > terms_per_read;
}

void KernelStore::hold() {
    constexpr std::size_t rows_per_task = 384;
    const std::vector<std::uint32_t> all = all_row_ids(points_->size());
    stride_ = Points<float>::padded(all.size()) + 16;  // an odd number of cache lines spreads over the cache
    matrix_ = room_for(all.size() * stride_);
    if (!matrix_) return;
    parallel_chunks(all.size(), rows_per_task, [&](std::size_t first, std::size_t last) {
        points_->distances(RowIds(all).subspan(first, last - first), *points_, all,
                           {matrix_.get() + first * stride_, stride_});
    });
}

}  // namespace mdcbench
