#include "core/numeric/search/strategies.hpp"
#include "core/numeric/sparse.hpp"
#include "core/support/parallel.hpp"

namespace mdcbench {
namespace {

double squared_norm(const Features& x, std::size_t i) {
    double sum = 0;
    x.for_each_nonzero(i, [&](std::size_t, double value) { sum += value * value; });
    return sum;
}

}  // namespace

NeighbourLists search_by_columns(const Search& search) {
    const SparseRows columns = sparse_columns(search.reference);
    std::vector<double> norms(search.reference.rows());
    for (std::size_t r = 0; r < norms.size(); ++r) norms[r] = squared_norm(search.reference, r);
    const double error = static_cast<double>(search.reference.cols() + 16) * 0x1p-50;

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
            const double own = squared_norm(search.queries, i);
            Candidates candidates(search, i);
            for (std::uint32_t r = 0; r < norms.size(); ++r) {
                const double both = own + norms[r];
                candidates.offer(r, both * (1 - error) - 2 * products[r],
                                 both * (1 + error) - 2 * products[r]);
            }
            candidates.finish(lists.row(i));
        }
    });
    return lists;
}

}  // namespace mdcbench
