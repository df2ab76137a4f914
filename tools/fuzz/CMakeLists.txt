# libFuzzer targets, as a project of their own: tools/fuzz/run builds and runs them.
# Each NAME_fuzz.cpp becomes the program fuzz_NAME. It is linked with the data readers alone, unless it
# includes a header of experiments/; then it gets the whole library.
cmake_minimum_required(VERSION 3.25)
project(mdcbench_fuzz LANGUAGES C CXX)

set(root "${PROJECT_SOURCE_DIR}/../..")
add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)
add_subdirectory("${root}" mdcbench EXCLUDE_FROM_ALL)

find_package(OpenSSL REQUIRED COMPONENTS Crypto)
file(GLOB readers CONFIGURE_DEPENDS "${root}/core/data/*.cpp")
list(APPEND readers "${root}/core/archive.cpp" "${root}/core/error.cpp" "${root}/core/features.cpp"
  "${root}/core/targets.cpp" "${root}/core/support/files.cpp" "${root}/core/support/sha256.cpp"
  "${root}/core/support/text.cpp")
add_library(readers STATIC EXCLUDE_FROM_ALL ${readers})
set_target_properties(readers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 20)
target_compile_features(readers PUBLIC cxx_std_20)
target_include_directories(readers PUBLIC "${root}" "${root}/core/include")
target_link_libraries(readers PUBLIC OpenSSL::Crypto z fmt pugixml PkgConfig::mdcbench_matio)

file(GLOB targets CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" *_fuzz.cpp)
foreach(source IN LISTS targets)
  string(REGEX REPLACE "(.*)_fuzz.cpp" "fuzz_\\1" target "${source}")
  add_executable(${target} ${source})
  target_include_directories(${target} PRIVATE "${root}")
  file(STRINGS ${source} needs_all REGEX "#include \"experiments/")
  target_link_libraries(${target} PRIVATE $<IF:$<BOOL:${needs_all}>,mdcbench_experiments,readers>)
endforeach()
