find_package(benchmark REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_library(LIBLINEAR_LIBRARY linear REQUIRED)
find_library(LIBSVM_LIBRARY svm REQUIRED)
find_library(FAISS_LIBRARY faiss REQUIRED)
find_library(OPENBLAS_LIBRARY openblas REQUIRED)

add_executable(mdcbench_benchmarks "${PROJECT_SOURCE_DIR}/tests/support/generated.cpp")
mdcbench_target(mdcbench_benchmarks)
target_compile_definitions(mdcbench_benchmarks PRIVATE "PAPER_CONFIG=\"${PROJECT_SOURCE_DIR}/configs/paper.json\"")
target_link_libraries(mdcbench_benchmarks PRIVATE mdcbench_experiments benchmark::benchmark ${LIBLINEAR_LIBRARY}
  ${LIBSVM_LIBRARY} ${FAISS_LIBRARY} ${OPENBLAS_LIBRARY} OpenMP::OpenMP_CXX)
set_target_properties(mdcbench_benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# Only the peak measurement is hot in this folder; the code under test is compiled in its own libraries.
target_compile_options(mdcbench_benchmarks PRIVATE -O1)
# GCC 12 crashes on this file with a precompiled header.
set_source_files_properties(peak.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "-O3;-ffp-contract=fast")
