find_package(fmt REQUIRED)

add_library(mdcbench_baselines STATIC)
mdcbench_target(mdcbench_baselines)
target_link_libraries(mdcbench_baselines PUBLIC mdcbench_core PRIVATE fmt::fmt)
