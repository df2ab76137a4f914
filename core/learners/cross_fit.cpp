#include "core/learners/cross_fit.hpp"

#include <algorithm>

#include "core/numeric/random.hpp"
#include "core/support/parallel.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench {

std::vector<Split> cross_fit_splits(const Targets& y, std::uint64_t seed, std::size_t parts) {
    if (y.rows() < 2) return {};
    if (!held_out_together(y, parts).empty()) {
        std::vector<Split> by_group =
            inner_splits(y, {.folds = parts, .seed = seed, .stratified = !RowFacts::of(y).groups.empty()});
        if (!by_group.empty()) return by_group;
    }
    std::vector<Split> splits(std::min(parts, y.rows()));
    const std::vector<std::size_t> place = Random(seed).permutation(y.rows());
    for (std::size_t part = 0; part < splits.size(); ++part) {
        for (std::size_t i = 0; i < y.rows(); ++i) {
            (place[i] % parts == part ? splits[part].test : splits[part].train).push_back(i);
        }
    }
    return splits;
}

Matrix<double> cross_fit(const Features& x, const Targets& y, std::uint64_t seed,
                         const FoldPredictor& predict) {
    const ClassColumns all(y);
    const std::vector<Split> splits = cross_fit_splits(y, seed);
    Matrix<double> result(y.rows(), all.size(), splits.empty() ? 1 : 0);
    parallel_for(splits.size(), [&](std::size_t part) {
        const InnerFold fold(x, y, splits[part]);
        const ClassColumns present(fold.train_y);
        std::vector<std::size_t> columns;
        for (const ClassRef& ref : present.classes())
            columns.push_back(all.column(ref.dimension, ref.class_id));

        const Matrix<double> probabilities = predict(fold, columns);
        for (std::size_t i = 0; i < fold.rows.test.size(); ++i) {
            for (std::size_t c = 0; c < columns.size(); ++c)
                result(fold.rows.test[i], columns[c]) = probabilities(i, c);
        }
    });
    return result;
}

}  // namespace mdcbench
