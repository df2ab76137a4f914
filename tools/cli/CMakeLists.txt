add_executable(mdcbench)
mdcbench_target(mdcbench)
mdcbench_unit(mdcbench cli -Og . commands)
target_link_libraries(mdcbench PRIVATE mdcbench_experiments Boost::program_options)
target_compile_options(mdcbench PRIVATE $<$<CONFIG:Release>:-Og>)
set_target_properties(mdcbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

if(MDCBENCH_INSTALL)
  # Building the program is then enough for cmake --install.
  add_dependencies(mdcbench mdcbench_library)
  add_custom_command(TARGET mdcbench POST_BUILD
    COMMAND mdcbench --man-page > mdcbench.1
    COMMAND mdcbench --bash-completion > mdcbench.bash
    COMMAND mdcbench schema > "${PROJECT_BINARY_DIR}/config.schema.json"
    BYPRODUCTS mdcbench.1 mdcbench.bash "${PROJECT_BINARY_DIR}/config.schema.json")
endif()
