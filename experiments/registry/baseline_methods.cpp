#include "baselines/majority.hpp"
#include "experiments/registry/families.hpp"

namespace mdcbench {

std::vector<MethodEntry> baseline_methods() {
    return {
        {.name = "Majority",
         .help = "The most frequent training class of each dimension; shows what a score is worth.",
         .scores = ScoreKind::probability,
         .build = [](ParameterBinder& /*bind*/) { return make_majority(); }},
    };
}

}  // namespace mdcbench
