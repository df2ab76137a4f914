#include "core/learners/cross_fit.hpp"

#include <algorithm>

#include "core/numeric/random.hpp"
#include "core/support/parallel.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {

Matrix<double> cross_fit(const Targets& y, std::uint64_t seed,
                         const std::function<Matrix<double>(const InnerFold&)>& predict) {
    const ClassColumns columns(y);
    if (y.rows() == 1) return {1, columns.size(), 1};
    Matrix<double> result(y.rows(), columns.size());
    const std::vector<std::size_t> place = Random(seed).permutation(y.rows());
    parallel_for(std::min(cross_fit_parts, y.rows()), [&](std::size_t part) {
        InnerFold fold;
        for (std::size_t i = 0; i < y.rows(); ++i) {
            (place[i] % cross_fit_parts == part ? fold.held : fold.rest).push_back(i);
        }
        fold.y = y.select_rows(fold.rest);
        const ClassColumns present(fold.y);
        for (const ClassRef& ref : present.classes())
            fold.columns.push_back(columns.column(ref.dimension, ref.class_id));

        const Matrix<double> probabilities = predict(fold);
        for (std::size_t i = 0; i < fold.held.size(); ++i) {
            for (std::size_t c = 0; c < fold.columns.size(); ++c)
                result(fold.held[i], fold.columns[c]) = probabilities(i, c);
        }
    });
    return result;
}

}  // namespace mdcbench
