# The tests of `host` for another processor. matrix.sh cross-compiles them, and runs them under QEMU.
cmake_minimum_required(VERSION 3.25)
project(aarch64 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_subdirectory(../../.. bitspan)
include(${bitspan_SOURCE_DIR}/cmake/catch2.cmake)

file(GLOB sources ../../algorithms/*.cpp ../../unit/words.cpp)
add_executable(host_tests ${sources})
target_link_libraries(host_tests PRIVATE bitspan::bitspan Catch2::Catch2WithMain)
target_compile_definitions(host_tests PRIVATE BITSPAN_CHECKED=1)
target_compile_options(host_tests PRIVATE -O2 -Wall -Wextra -Werror)
target_link_options(host_tests PRIVATE -static)
list(TRANSFORM sources REPLACE ".*/(.*)[.]cpp" "\\1" OUTPUT_VARIABLE tags)
bitspan_add_catch_tests(host_tests ${tags})
