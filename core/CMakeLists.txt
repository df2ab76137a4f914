find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(pugixml REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(mdcbench_hwy REQUIRED IMPORTED_TARGET GLOBAL libhwy)
pkg_check_modules(mdcbench_matio REQUIRED IMPORTED_TARGET GLOBAL matio)

add_library(mdcbench_core STATIC)
mdcbench_target(mdcbench_core)
mdcbench_embed(mdcbench_core configs/catalog.json configs/published/* experiments/document/assets/*)
target_include_directories(mdcbench_core PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_definitions(mdcbench_core PRIVATE EIGEN_DONT_PARALLELIZE)
target_link_libraries(mdcbench_core PRIVATE "$<BUILD_INTERFACE:Eigen3::Eigen>" OpenMP::OpenMP_CXX OpenSSL::Crypto
  ZLIB::ZLIB fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::mdcbench_hwy PkgConfig::mdcbench_matio)
# Position-independent code would otherwise keep a file's functions from being inlined into each other.
target_compile_options(mdcbench_core PRIVATE -fno-semantic-interposition)

# What other projects link: the same objects as a shared library, so that they need none of the above.
add_library(mdcbench_library SHARED $<TARGET_OBJECTS:mdcbench_core>)
add_library(mdcbench::mdcbench ALIAS mdcbench_library)
target_link_libraries(mdcbench_library PRIVATE mdcbench_core)
target_compile_features(mdcbench_library PUBLIC cxx_std_20)
target_include_directories(mdcbench_library PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
set_target_properties(mdcbench_library PROPERTIES OUTPUT_NAME mdcbench EXPORT_NAME mdcbench
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
