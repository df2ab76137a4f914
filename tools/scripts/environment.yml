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
  - expat  # this and glib complete the headers of cairo and pango
  - fmt
  - glib
  - gtest
  - icu
  - libarchive
  - libboost-devel
  - libcurl
  - libhwy
  - libmatio
  - libsvm
  - nlohmann_json
  - openssl
  - pango
  - pugixml
  - zlib
