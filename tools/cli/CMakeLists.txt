# Each commands/NAME.cpp defines NAME_commands(). --help lists these files first, then any others.
set(order run report verify compare score train predict explain data methods slurm)
file(GLOB names CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/commands" commands/*.cpp)
list(TRANSFORM names REPLACE "\\.cpp$" "")
list(APPEND order ${names})
list(REMOVE_DUPLICATES order)
set(declarations "")
set(calls "")
foreach(name IN LISTS order)
  if(name IN_LIST names)
    string(APPEND declarations "std::vector<Command> ${name}_commands();\n")
    string(APPEND calls "    for (Command& command : ${name}_commands()) all.push_back(std::move(command));\n")
  endif()
endforeach()
configure_file(all_commands.cpp.in all_commands.cpp @ONLY)

add_executable(mdcbench "${CMAKE_CURRENT_BINARY_DIR}/all_commands.cpp")
mdcbench_target(mdcbench)
mdcbench_unit(mdcbench cli -Og . commands "${CMAKE_CURRENT_BINARY_DIR}")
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
