# Everything that the build needs, from conda-forge, for a machine without root or Debian.
name: lemmacheck
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.21
  - make
  - rapidcheck
  - gtest
  - libboost-devel
  - cli11
  - nlohmann_json
  - fmt
  - graphviz
  - libz3
  - libflint
