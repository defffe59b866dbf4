# The tools that `./dev owners` holds transcoded files against.
name: bitspan-owners
channels:
  - conda-forge
dependencies:
  - python 3.12.*
  - geopandas-base
  - numpy
  - openjdk 17.*
  - pandas
  - polars
  - pyarrow
  - pyproj
  - pyspark >=4.1
  - pytest
  - python-duckdb
  - pip
  - pip:
      - pyorc
