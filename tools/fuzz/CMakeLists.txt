# libFuzzer targets, as a project of their own: tools/fuzz/run builds and runs them.
# Each NAME_fuzz.cpp becomes the program fuzz_NAME.
cmake_minimum_required(VERSION 3.22)
project(mdcbench_fuzz LANGUAGES C CXX)

set(root "${PROJECT_SOURCE_DIR}/../..")
add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)

# A system has the OpenMP of one Clang at most, and any release's will do.
file(GLOB openmp_headers /usr/lib/llvm-*/lib/clang/*/include/omp.h)
file(GLOB openmp_libraries /usr/lib/llvm-*/lib/libomp.so)
if(openmp_headers AND openmp_libraries)
  list(GET openmp_headers 0 header)
  cmake_path(GET header PARENT_PATH folder)
  list(GET openmp_libraries 0 OpenMP_omp_LIBRARY)
  set(OpenMP_CXX_FLAGS "-fopenmp=libomp -idirafter${folder}")
  set(OpenMP_CXX_LIB_NAMES omp)
endif()

add_subdirectory("${root}" mdcbench EXCLUDE_FROM_ALL)

file(GLOB targets CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" *_fuzz.cpp)
foreach(source IN LISTS targets)
  string(REGEX REPLACE "(.*)_fuzz.cpp" "fuzz_\\1" target "${source}")
  add_executable(${target} ${source})
  target_include_directories(${target} PRIVATE "${root}")
  target_link_libraries(${target} PRIVATE mdcbench_experiments)
endforeach()
