# What other projects link: the methods and the runner as one shared library, so that they need none of its
# dependencies. It exports what the public headers declare, and nothing else.

add_library(mdcbench_library SHARED $<TARGET_OBJECTS:mdcbench_core> $<TARGET_OBJECTS:mdcbench_baselines>
  $<TARGET_OBJECTS:mdcbench_experiments>)
add_library(mdcbench::mdcbench ALIAS mdcbench_library)
target_link_libraries(mdcbench_library PRIVATE mdcbench_experiments)
target_compile_features(mdcbench_library PUBLIC cxx_std_20)
target_include_directories(mdcbench_library PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>")
target_link_options(mdcbench_library PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map"
  LINKER:--gc-sections)
set_target_properties(mdcbench_library PROPERTIES OUTPUT_NAME mdcbench EXPORT_NAME mdcbench
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LINK_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/exports.map")
