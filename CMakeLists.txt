cmake_minimum_required(VERSION 3.22)
project(mdcbench VERSION 2.0.0 LANGUAGES C CXX
        DESCRIPTION "Multi-dimensional and multi-label classification: methods, experiments and reports")

option(MDCBENCH_TESTS "Build the tests" OFF)
option(MDCBENCH_BENCHMARKS "Build the benchmarks (needs LIBLINEAR, faiss and Google Benchmark)" OFF)
option(MDCBENCH_PYTHON "Build the Python package (needs Python's headers and pybind11)" OFF)
option(MDCBENCH_WERROR "Treat warnings as errors" OFF)
option(MDCBENCH_INSTALL "Add the rules for cmake --install and CPack" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

add_subdirectory(core)
add_subdirectory(baselines)
add_subdirectory(experiments)
include(cmake/Library.cmake)
add_subdirectory(tools/cli)

if(MDCBENCH_PYTHON)
  add_subdirectory(tools/python)
endif()

if(MDCBENCH_BENCHMARKS)
  add_subdirectory(tools/benchmarks)
endif()

if(MDCBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(MDCBENCH_INSTALL)
  include(cmake/Install.cmake)
endif()
