find_package(GTest REQUIRED)
find_library(LIBLINEAR_LIBRARY linear REQUIRED)
find_library(LIBSVM_LIBRARY svm REQUIRED)
include(GoogleTest)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
mdcbench_flags(test_support)
target_compile_options(test_support PRIVATE -O1)
target_link_libraries(test_support PUBLIC mdcbench_methods GTest::gtest)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";PROGRAM=\"${PROJECT_BINARY_DIR}/mdcbench\"")

add_test(NAME Scripts.InstallOnlyWhatIsMissing COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/scripts/packages_test.sh")
add_test(NAME Scripts.LayersAndLinksCanFail COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/scripts/checks_test.sh")

add_executable(program_v1 samples/program_v1/main.cpp)
target_link_libraries(program_v1 PRIVATE mdcbench::mdcbench)
target_compile_options(program_v1 PRIVATE -O0)
add_test(NAME Library.AProgramForTheFirstReleaseGivesItsAnswers
  COMMAND bash -o pipefail -c "\"$0\" data/demo/penguins.csv | diff - tests/samples/program_v1/expected.txt"
    $<TARGET_FILE:program_v1>
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
add_test(NAME Library.ExportsThePublicNamesAlone
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/scripts/exports_test.sh" $<TARGET_FILE:mdcbench_library>)

# Runs the Python tests whose files match the further arguments, as NAME.test_FILE, in a virtual environment
# that tools/scripts/python-env makes.
function(add_python_tests name versions)
  set(folder "${PROJECT_BINARY_DIR}/venv-${versions}")
  add_test(NAME ${name}.environment
    COMMAND "${PROJECT_SOURCE_DIR}/tools/scripts/python-env" "${Python_EXECUTABLE}" "${folder}" ${versions})
  set_tests_properties(${name}.environment PROPERTIES FIXTURES_SETUP ${name} SKIP_RETURN_CODE 77 COST 40)
  list(TRANSFORM ARGN REPLACE ".+" "python/test_\\0.py")
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  foreach(file IN LISTS files)
    cmake_path(GET file STEM stem)
    add_test(NAME ${name}.${stem} COMMAND sh -c [[test -f "$0/ready" || exit 77; exec "$0/bin/python" "$@"]]
      "${folder}" -B -m pytest -q -rs -p no:cacheprovider "${file}")
    set_tests_properties(${name}.${stem} PROPERTIES FIXTURES_REQUIRED ${name} SKIP_RETURN_CODE 77
      ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python" COST 30)
  endforeach()
endfunction()

option(MDCBENCH_NEWEST_PYTHON_TESTS "Also run the Python tests on PyPI's newest packages" OFF)
if(MDCBENCH_PYTHON)
  add_python_tests(Python system *)
  if(MDCBENCH_NEWEST_PYTHON_TESTS)
    # Those of the code that meets other packages' objects.
    add_python_tests(NewestPython newest estimators frames learners old_pickles transform)
  endif()
endif()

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
  set_target_properties(test_${folder} PROPERTIES UNITY_BUILD ${MDCBENCH_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(test_${folder} PRIVATE -O0)
  target_link_libraries(test_${folder} PRIVATE test_support GTest::gtest_main ${LIBLINEAR_LIBRARY} ${LIBSVM_LIBRARY})
  # A precompiled header serves only those with all of its macros, and test_core has the fewest.
  if(folder STREQUAL "core")
    target_precompile_headers(test_${folder} PRIVATE ${mdcbench_common_headers} <gtest/gtest.h>)
  else()
    target_precompile_headers(test_${folder} REUSE_FROM test_core)
  endif()
  if(folder STREQUAL "library")
    # As a user's program does. The shared library comes first, so that it supplies every public name.
    get_target_property(others test_library LINK_LIBRARIES)
    set_property(TARGET test_library PROPERTY LINK_LIBRARIES mdcbench::mdcbench ${others})
  elseif(NOT folder IN_LIST core_folders)
    target_link_libraries(test_${folder} PRIVATE mdcbench_experiments)
  endif()
  if(folder MATCHES "^cli|^library")
    add_dependencies(test_${folder} mdcbench)
  endif()
  gtest_discover_tests(test_${folder} TEST_FILTER -*/EveryMethod.* DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endforeach()
# There are over a thousand of these, and each is quicker than a process starts.
add_test(NAME EveryMethod COMMAND test_methods --gtest_filter=*/EveryMethod.* --gtest_brief=1)
set_tests_properties(EveryMethod PROPERTIES COST 50)  # the longest test starts first
