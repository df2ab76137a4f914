#include "tests/support/generated.hpp"

#include "core/numeric/random.hpp"
#include "core/table/class_columns.hpp"

namespace mdcbench::testing {

Generated generate(const Recipe& recipe) {
    Random random(recipe.seed);
    const std::size_t d = recipe.numeric + recipe.binary;
    SparseRows rows{.cols = d};
    for (std::size_t i = 0; i < recipe.rows; ++i) {
        for (std::uint32_t f = 0; f < d; ++f) {
            const double draw = random.uniform();
            if (f >= recipe.numeric && draw >= recipe.density) continue;
            rows.columns.push_back(f);
            rows.values.push_back(f < recipe.numeric ? draw : 1.0);
        }
        rows.starts.push_back(rows.values.size());
    }
    const Features x(std::move(rows));

    Matrix<ClassId> y(recipe.rows, recipe.class_counts.size());
    for (std::size_t j = 0; j < y.cols(); ++j) {
        Matrix<double> weights(recipe.class_counts[j], d);
        for (double& weight : weights.values()) weight = 2 * random.uniform() - 1;
        std::vector<double> offsets(weights.rows());  // these centre the scores, so that no class dominates
        for (std::size_t a = 0; a < weights.rows(); ++a) {
            for (std::size_t f = 0; f < d; ++f)
                offsets[a] -= weights(a, f) * (f < recipe.numeric ? 0.5 : recipe.density);
        }
        for (std::size_t i = 0; i < recipe.rows; ++i) {
            std::vector<double> scores = offsets;
            for (std::size_t a = 0; a < scores.size(); ++a) {
                scores[a] += recipe.noise * random.uniform();
                x.for_each_nonzero(i,
                                   [&](std::size_t f, double value) { scores[a] += weights(a, f) * value; });
            }
            y(i, j) = static_cast<ClassId>(argmax(scores));
        }
    }
    return {recipe.sparse ? x : Features(x.to_dense()), Targets(std::move(y), recipe.class_counts)};
}

}  // namespace mdcbench::testing
