find_package(GTest REQUIRED)
find_library(LIBLINEAR_LIBRARY linear REQUIRED)
include(GoogleTest)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
mdcbench_flags(test_support)
target_link_libraries(test_support PUBLIC mdcbench_methods GTest::gtest)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";PROGRAM=\"${PROJECT_BINARY_DIR}/mdcbench\"")

add_test(NAME Scripts.InstallOnlyWhatIsMissing COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/scripts/packages_test.sh")

# Each folder that holds *_test.cpp files becomes one program, test_FOLDER.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp)
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(PREPEND folders core)  # first, because the others reuse its precompiled header
list(REMOVE_DUPLICATES folders)
set(core_folders core numeric sfam data trees)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${folder} ${sources})
  mdcbench_flags(test_${folder})
  target_compile_options(test_${folder} PRIVATE -O0)
  target_link_libraries(test_${folder} PRIVATE test_support GTest::gtest_main ${LIBLINEAR_LIBRARY})
  # A precompiled header serves only those with all of its macros, and test_core has the fewest.
  if(folder STREQUAL "core")
    target_precompile_headers(test_${folder} PRIVATE ${mdcbench_common_headers} <gtest/gtest.h>)
  else()
    target_precompile_headers(test_${folder} REUSE_FROM test_core)
  endif()
  if(NOT folder IN_LIST core_folders)
    target_link_libraries(test_${folder} PRIVATE mdcbench_experiments)
  endif()
  if(folder MATCHES "^cli")
    add_dependencies(test_${folder} mdcbench)
  endif()
  gtest_discover_tests(test_${folder} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endforeach()
