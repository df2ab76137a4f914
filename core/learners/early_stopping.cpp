#include "core/learners/early_stopping.hpp"

#include <numeric>

#include "core/support/parallel.hpp"
#include "core/table/splitter.hpp"

namespace mdcbench {

void bind_parts(ParameterBinder& bind, EarlyStopping& options) {
    bind.integer("parts", options.parts, Range::between(2, 100),
                 "models that stop early together, each without one part of the rows");
}

std::vector<Split> validation_splits(const Targets& y, std::uint64_t seed, std::size_t parts) {
    if (y.rows() <= 1) return {Split{{0}, {0}}};
    return out_of_fold_splits(y, seed, parts);
}

std::size_t step_together(std::size_t parts, std::size_t steps, std::size_t patience,
                          const std::function<double(std::size_t, std::size_t)>& step,
                          const std::function<void()>& keep) {
    constexpr double least_gain = 2e-4;  // of the loss; a smaller one is not worth more steps
    std::vector<double> losses(parts);
    double best = 0;
    std::size_t kept = 0;
    for (std::size_t number = 0; number < steps && number < kept + patience; ++number) {
        parallel_for(parts, [&](std::size_t part) { losses[part] = step(part, number); });
        const double loss = std::accumulate(losses.begin(), losses.end(), 0.0);
        if (number > 0 && !(loss < best * (1 - least_gain))) continue;
        best = loss;
        kept = number + 1;
        keep();
    }
    return kept;
}

}  // namespace mdcbench
