#include "baselines/transformation/cp.hpp"

#include <numeric>

#include "baselines/parts/independent_blocks.hpp"

namespace mdcbench {
namespace {

std::vector<Block> one_block(std::size_t q) {
    Block all(q);
    std::iota(all.begin(), all.end(), std::size_t{0});
    return {all};
}

}  // namespace

std::unique_ptr<const Method> make_cp(const LearnerOptions& options) {
    return make_independent_blocks(one_block, options,
                                   "Picks one of the class combinations seen in training by logistic "
                                   "regression; a class's weights are the mean over its combinations.");
}

}  // namespace mdcbench
