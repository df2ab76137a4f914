add_library(mdcbench_core OBJECT)
mdcbench_target(mdcbench_core)
# The first includes itself once for each instruction set. The second, with Eigen, would slow every rebuild of its folder.
set_source_files_properties(numeric/kernels/kernels.cpp numeric/linear_algebra.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
mdcbench_unit(mdcbench_core io -O1 io io/libsvm io/mat io/refused io/xlsx)
mdcbench_unit(mdcbench_core support -O2 support)
mdcbench_unit(mdcbench_core json -Og support/json support/parameters io/read_keys learners/python)
mdcbench_unit(mdcbench_core search -O3 numeric numeric/search)
mdcbench_unit(mdcbench_core table -O2 table table/encoders metrics)
mdcbench_unit(mdcbench_core csv -O2 io/csv io/arff)
mdcbench_unit(mdcbench_core learners -O3 learners learners/smooth)
mdcbench_unit(mdcbench_core model -O1 model stacking)
mdcbench_unit(mdcbench_core logistic -O3 numeric/logistic sfam)
mdcbench_embed(mdcbench_core configs/catalog.json configs/published/* experiments/document/assets/*
  tools/python/mdcbench/_worker.py tools/python/mdcbench/_neural.py)
target_include_directories(mdcbench_core PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_include_directories(mdcbench_core SYSTEM PRIVATE ${MATIO_INCLUDE_DIR})
target_compile_definitions(mdcbench_core PRIVATE EIGEN_DONT_PARALLELIZE)
target_link_libraries(mdcbench_core PUBLIC "$<BUILD_INTERFACE:Boost::headers>")
target_link_libraries(mdcbench_core PRIVATE "$<BUILD_INTERFACE:Eigen3::Eigen>" OpenMP::OpenMP_CXX OpenSSL::Crypto
  ZLIB::ZLIB fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::mdcbench_hwy ${MATIO_LIBRARY}
  ICU::uc Iconv::Iconv LibArchive::LibArchive ${CMAKE_DL_LIBS})
