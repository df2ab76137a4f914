add_library(mdcbench_baselines OBJECT)
mdcbench_target(mdcbench_baselines)
mdcbench_unit(mdcbench_baselines over_learners -O2 . chains features neural pairwise parts simple transformation)
mdcbench_unit(mdcbench_baselines with_solvers -O3 embedding kernel margin multilabel network)
target_link_libraries(mdcbench_baselines PUBLIC mdcbench_core PRIVATE fmt::fmt)

# Every method, with all that it takes to train, save and load one. The list of methods that core looks up
# is in this folder, so this is the first library that links.
add_library(mdcbench_methods STATIC)
target_link_libraries(mdcbench_methods PUBLIC mdcbench_core mdcbench_baselines)
