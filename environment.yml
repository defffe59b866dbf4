# Everything that ./dev needs beside the CUDA Toolkit and a C++ compiler. The library itself needs none of it.
name: bitspan
channels:
  - conda-forge
dependencies:
  # Build and tests
  - cmake >=3.25
  - ninja
  - catch2 >=3.4,<4
  - cli11
  # Examples
  - brotli
  - libabseil
  - libprotobuf
  - lz4-c
  - snappy
  - tbb-devel
  - tzdata
  - zlib
  - zstd
  # Other readers and writers, as oracles and baselines
  - croaring
  - libarrow
  - orc
  - python 3.12.*
  - numpy
  - pyarrow
  - pyroaring
  - pytest
  - python-duckdb
  # Proofs and the Python package
  - pip
  - scikit-build-core
  - z3-solver 5.1.*
  # Linters
  - clang-22
  - clang-format 22.*
  - clang-tools 22.*
  - mypy
  - ruff
