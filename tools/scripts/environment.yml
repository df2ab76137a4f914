# The groups build and test of packages.txt, as conda-forge names them. It has no LIBLINEAR, which like LIBSVM only tests need,
# and no headers of hnswlib.
name: mdcbench
channels:
  - conda-forge
dependencies:
  - gxx
  - sysroot_linux-64=2.28  # the oldest glibc that mdcbench supports
  - cmake
  - ninja
  - pkg-config
  - cairo
  - eigen
  - expat  # this, glib and libxml2-devel complete the headers of cairo and librsvg
  - fmt
  - glib
  - gtest
  - icu
  - libarchive
  - libboost-devel
  - libcurl
  - libhwy
  - libmatio
  - librsvg
  - libsvm
  - libxml2-devel
  - nlohmann_json
  - openssl
  - pugixml
  - zlib
