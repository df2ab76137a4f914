add_library(mdcbench_experiments STATIC)
mdcbench_target(mdcbench_experiments <nlohmann/json.hpp>)
mdcbench_unit(mdcbench_experiments document -Og document document/drawing report/figures)
mdcbench_unit(mdcbench_experiments results -Og results results/store)
mdcbench_unit(mdcbench_experiments analysis -Og analysis/*)
mdcbench_unit(mdcbench_experiments suite -Og suite/*)
mdcbench_unit(mdcbench_experiments run -Og run run/*)
mdcbench_unit(mdcbench_experiments report -Og report report/bundle)
target_link_libraries(mdcbench_experiments PUBLIC mdcbench_methods nlohmann_json::nlohmann_json fmt::fmt
  PRIVATE CURL::libcurl LibArchive::LibArchive pugixml::pugixml PkgConfig::mdcbench_pdf)
# The hot loops are in core; this layer gains nothing from optimisation, and compiles fastest with -Og.
target_compile_options(mdcbench_experiments PRIVATE $<$<CONFIG:Release>:-Og>)
