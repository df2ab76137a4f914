#include "core/numeric/neighbours.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/numeric/search/copies.hpp"
#include "core/numeric/search/strategies.hpp"
#include "core/numeric/sparse.hpp"
#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

/// Whether two rows share so few columns that scalar work on those beats vector work on all.
bool very_sparse(const Features& x) {
    if (x.sparse() == nullptr) return false;
    constexpr double vector_advantage = 32;
    constexpr double work_per_pair = 3;
    double shared_columns = 0;
    for (const std::size_t count : column_counts(x)) {
        const double share = static_cast<double>(count) / static_cast<double>(x.rows());
        shared_columns += share * share;
    }
    return (shared_columns + work_per_pair) * vector_advantage < static_cast<double>(x.cols());
}

void require_moderate(const Features& x) {
    constexpr double largest = 1e140;  // squares and their sums stay finite
    const std::span<const double> values = x.sparse() != nullptr ? x.sparse()->values : x.dense()->values();
    if (std::any_of(values.begin(), values.end(), [](double value) { return std::abs(value) > largest; })) {
        throw InputError(
            {.cause = "a feature beyond 1e140 is too large for a distance", .cure = "correct or rescale it"});
    }
}

NeighbourLists search_many(const Search& search) {
    return very_sparse(search.reference) ? search_by_columns(search) : search_by_leaves(search);
}

/// No block of equal rows can be skipped, and all are candidates, so the needless copies are left out.
NeighbourLists search_first_copies(const Search& search) {
    const FirstCopies first(search.reference, search.k);
    if (first.rows.size() == search.reference.rows()) return search_many(search);
    const Features fewer = search.reference.select_rows(first.rows);
    NeighbourLists lists =
        search_many({fewer, search.skip_self ? fewer : search.queries, search.k, search.skip_self});
    for (std::uint32_t& row : lists.values()) row = static_cast<std::uint32_t>(first.rows[row]);
    return search.skip_self ? lists.select_rows(first.places) : lists;
}

NeighbourLists run(const Search& search) {
    if (search.k == 0 || search.queries.rows() == 0) return {search.queries.rows(), search.k};
    require_moderate(search.reference);
    if (!search.skip_self) require_moderate(search.queries);
    constexpr std::size_t few_queries = 8;
    return search.queries.rows() <= few_queries ? search_by_scan(search) : search_first_copies(search);
}

}  // namespace

NeighbourLists nearest_rows(const Features& reference, const Features& queries, std::size_t k) {
    if (reference.cols() != queries.cols()) throw std::invalid_argument("the queries have other columns");
    const Features alike = reference.sparse() != nullptr ? to_sparse(queries)
                           : queries.sparse() != nullptr ? Features(queries.to_dense())
                                                         : queries;
    return run({reference, alike, std::min(k, reference.rows()), false});
}

NeighbourLists nearest_other_rows(const Features& x, std::size_t k) {
    return run({x, x, std::min(k, std::max<std::size_t>(x.rows(), 1) - 1), true});
}

}  // namespace mdcbench
