# Builds text files into `target`, where core/support/embedded.hpp finds them by their path
# from the project's root. The arguments after `target` are glob patterns from that root.
function(mdcbench_embed target)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ${patterns})
  set(entries "")
  foreach(file IN LISTS files)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${file}")
    file(READ "${PROJECT_SOURCE_DIR}/${file}" text)
    string(APPEND entries "    if (path == \"${file}\") return R\"embedded(${text})embedded\";\n")
  endforeach()
  configure_file("${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in" embedded.cpp @ONLY)
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp")
  set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp"
    PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
