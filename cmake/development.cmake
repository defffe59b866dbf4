# Settings for this project's own programs. None of them reaches a consumer of bitspan::bitspan.

option(BITSPAN_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)
option(BITSPAN_SANITIZE "Run the host tests under ASan and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
execute_process(COMMAND ${CUDAToolkit_BIN_DIR}/__nvcc_device_query RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # The GPUs of this machine. Without one, a single architecture keeps the build short.
  if(no_gpu)
    set(CMAKE_CUDA_ARCHITECTURES 90-real)
  else()
    set(CMAKE_CUDA_ARCHITECTURES native)
  endif()
endif()
if(NOT DEFINED CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
enable_language(CUDA)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CUDA_STANDARD 20)
if(CMAKE_VERSION VERSION_LESS 3.25.2) # Debian 12's does not know that nvcc has C++20.
  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${BITSPAN_WARNINGS_AS_ERRORS})
add_compile_options(-Wall -Wextra "$<$<COMPILE_LANGUAGE:CXX>:-Wconversion;-Wno-sign-conversion>")

# Link this for bounds checks in any build type, and for the sanitizers on what the host compiler builds.
add_library(bitspan_checked INTERFACE)
target_link_libraries(bitspan_checked INTERFACE bitspan::bitspan)
target_compile_definitions(bitspan_checked INTERFACE BITSPAN_CHECKED=1)
add_library(bitspan_sanitized INTERFACE)
target_link_libraries(bitspan_sanitized INTERFACE bitspan_checked)
if(BITSPAN_SANITIZE)
  target_compile_options(bitspan_sanitized INTERFACE -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(bitspan_sanitized INTERFACE -fsanitize=address,undefined)
endif()

if(BITSPAN_BUILD_TESTS)
  include(cmake/catch2.cmake)
endif()
