#include "baselines/transformation/br.hpp"

#include "baselines/parts/independent_blocks.hpp"

namespace mdcbench {

std::unique_ptr<const Method> make_br(const LearnerOptions& options) {
    return make_independent_blocks(single_blocks, options,
                                   "Predicts each dimension on its own by logistic regression.");
}

}  // namespace mdcbench
