#include "core/numeric/search/strategies.hpp"

namespace mdcbench {

NeighbourLists search_by_scan(const Search& search) {
    NeighbourLists lists(search.queries.rows(), search.k);
    for (std::size_t i = 0; i < lists.rows(); ++i) {
        std::vector<double> query(search.queries.cols());
        double own = 0;
        search.queries.for_each_nonzero(i, [&](std::size_t j, double value) {
            query[j] = value;
            own += value * value;
        });
        Candidates candidates(search, i);
        for (std::uint32_t r = 0; r < search.reference.rows(); ++r) {
            double both = own;
            double product = 0;
            search.reference.for_each_nonzero(r, [&](std::size_t j, double value) {
                both += value * value;
                product += value * query[j];
            });
            candidates.offer_product(r, both, product);
        }
        candidates.finish(lists.row(i));
    }
    return lists;
}

}  // namespace mdcbench
