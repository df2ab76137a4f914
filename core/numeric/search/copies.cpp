#include "core/numeric/search/copies.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/numeric/sparse.hpp"

namespace mdcbench {
namespace {

bool equal_rows(const Features& x, std::size_t a, std::size_t b) {
    if (x.dense() != nullptr) return std::ranges::equal(x.dense()->row(a), x.dense()->row(b));
    const std::vector<std::size_t>& starts = x.sparse()->starts;
    const auto equal_in = [&](const auto& entries) {
        return std::ranges::equal(std::span(entries).subspan(starts[a], starts[a + 1] - starts[a]),
                                  std::span(entries).subspan(starts[b], starts[b + 1] - starts[b]));
    };
    return equal_in(x.sparse()->columns) && equal_in(x.sparse()->values);
}

}  // namespace

FirstCopies::FirstCopies(const Features& x, std::size_t k) : places(x.rows()) {
    struct Seen {
        std::size_t count = 0;
        std::size_t last_place = 0;
    };
    std::unordered_map<std::uint64_t, Seen> by_hash(x.rows());
    for (std::size_t i = 0; i < x.rows(); ++i) {
        Seen& seen = by_hash[row_hash(x, i)];
        const bool alike = seen.count == 0 || equal_rows(x, i, rows[seen.last_place]);
        if (alike && seen.count > k) {
            places[i] = seen.last_place;
            continue;
        }
        if (alike) seen = {seen.count + 1, rows.size()};
        places[i] = rows.size();
        rows.push_back(i);
    }
}

}  // namespace mdcbench
