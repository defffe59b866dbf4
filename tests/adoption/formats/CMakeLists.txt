# A project that uses the example readers. The test builds `rows_object` alone, as the libraries would take minutes.
cmake_minimum_required(VERSION 3.25)
project(formats_consumer LANGUAGES CXX CUDA)

set(CMAKE_CXX_STANDARD 11)  # The targets raise it.
set(BITSPAN_BUILD_FORMATS ON)
add_subdirectory(../../.. bitspan EXCLUDE_FROM_ALL)

add_library(rows_object OBJECT rows.cpp)
target_link_libraries(rows_object PUBLIC bitspan::parquet bitspan::orc_host)
add_executable(rows)
target_link_libraries(rows PRIVATE rows_object)
