#include "core/numeric/distances.hpp"
#include "core/numeric/search/strategies.hpp"
#include "core/numeric/sparse.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {

NeighbourLists search_by_columns(const Search& search) {
    const SparseRows columns = sparse_columns(search.reference);
    const std::vector<double> norms = squared_norms(search.reference);
    const std::vector<double> own = squared_norms(search.queries);

    NeighbourLists lists(search.queries.rows(), search.k);
    parallel_chunks(lists.rows(), 32, [&](std::size_t first, std::size_t last) {
        std::vector<double> products(norms.size());
        for (std::size_t i = first; i < last; ++i) {
            std::fill(products.begin(), products.end(), 0.0);
            search.queries.for_each_nonzero(i, [&](std::size_t j, double value) {
                for (std::size_t e = columns.starts[j]; e < columns.starts[j + 1]; ++e) {
                    products[columns.columns[e]] += value * columns.values[e];
                }
            });
            Candidates candidates(search, i);
            for (std::uint32_t r = 0; r < norms.size(); ++r)
                candidates.offer_product(r, own[i] + norms[r], products[r]);
            candidates.finish(lists.row(i));
        }
    });
    return lists;
}

}  // namespace mdcbench
