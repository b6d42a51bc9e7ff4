# Everything that the Python package needs, with what its tests need, from conda-forge.
name: lemmacheck-python
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - numpy
  - pytorch=2.13=cpu*
  - hypothesis
  - pytest
  - transformers
  - scikit-build-core
  - pybind11
  - cxx-compiler
  - cmake
  - ninja
  - libboost-devel
  - fmt
  - libz3
  - libflint
