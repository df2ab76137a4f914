# libFuzzer targets, as a project of their own: tools/fuzz/run builds and runs them.
# Each NAME_fuzz.cpp becomes the program fuzz_NAME.
cmake_minimum_required(VERSION 3.22)
project(mdcbench_fuzz LANGUAGES C CXX)

set(root "${PROJECT_SOURCE_DIR}/../..")
add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)
add_subdirectory("${root}" mdcbench EXCLUDE_FROM_ALL)

file(GLOB targets CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" *_fuzz.cpp)
foreach(source IN LISTS targets)
  string(REGEX REPLACE "(.*)_fuzz.cpp" "fuzz_\\1" target "${source}")
  add_executable(${target} ${source})
  target_include_directories(${target} PRIVATE "${root}")
  target_link_libraries(${target} PRIVATE mdcbench_experiments)
endforeach()
