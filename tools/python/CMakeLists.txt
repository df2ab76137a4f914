# The Python package. A wheel gets it from the install rules. The tests import it from python/ in the build
# folder, where links stand for its files.
find_package(pybind11 2.9 REQUIRED CONFIG)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
pybind11_add_module(mdcbench_python NO_EXTRAS ${sources})
set_target_properties(mdcbench_python PROPERTIES UNITY_BUILD ${MDCBENCH_UNITY})
mdcbench_flags(mdcbench_python)
target_link_libraries(mdcbench_python PRIVATE mdcbench_experiments Threads::Threads)
target_compile_options(mdcbench_python PRIVATE $<$<CONFIG:Release>:-Og>)
target_compile_definitions(mdcbench_python PRIVATE "MDCBENCH_VERSION=\"${PROJECT_VERSION}\"")
# pybind11 then shares no state with other modules, whose C++ runtime may be another than a wheel's.
target_compile_definitions(mdcbench_python PRIVATE "PYBIND11_COMPILER_TYPE=\"_mdcbench\"")
add_dependencies(mdcbench_python mdcbench)

set(package "${PROJECT_BINARY_DIR}/python/mdcbench")
set_target_properties(mdcbench_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}")
file(MAKE_DIRECTORY "${package}")
file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/mdcbench" mdcbench/*.py)
foreach(file IN LISTS files)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/mdcbench/${file}" "${package}/${file}" SYMBOLIC)
endforeach()
file(CREATE_LINK "${PROJECT_BINARY_DIR}/mdcbench" "${package}/mdcbench" SYMBOLIC)

if(SKBUILD)
  # The shared libraries that a wheel needs stay where they were found.
  set_target_properties(mdcbench mdcbench_python PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS mdcbench mdcbench_python RUNTIME DESTINATION mdcbench LIBRARY DESTINATION mdcbench)
  install(FILES _mdcbench_command.py DESTINATION .)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/configs" DESTINATION "${SKBUILD_DATA_DIR}/share/mdcbench")
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/data/demo" DESTINATION "${SKBUILD_DATA_DIR}/share/mdcbench/data")
endif()
