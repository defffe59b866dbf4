# A consumer with strict warnings, for any compilers, standard and architectures. Building it is the test.
cmake_minimum_required(VERSION 3.25)
project(strict LANGUAGES CXX CUDA)

set(STANDARD 17 CACHE STRING "The C++ standard")
option(RDC "Compile relocatable device code" OFF)
option(EACH_HEADER "Also compile each header alone" OFF)
option(NVRTC "Also compile the kernels with NVRTC" OFF)

add_subdirectory(../../.. bitspan)

set(CMAKE_CXX_STANDARD ${STANDARD})
set(CMAKE_CUDA_STANDARD ${STANDARD})
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ${RDC})
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wconversion>"
  "$<$<COMPILE_LANG_AND_ID:CUDA,Clang>:-Wall;-Wextra;-Wconversion;-Wno-unknown-cuda-version>"
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=-Wall,-Wextra,-Wconversion,-Werror>")

# NVRTC 12.4 warns about one file with them all.
set(kernels in_kernel.cu collectives_in_kernel.cu selections_in_kernel.cu jobs_in_kernel.cu)
add_executable(strict on_host.cpp on_device.cu ${kernels} views.cu)
target_link_libraries(strict PRIVATE bitspan::bitspan)

# The host's code has other paths for AVX2, BMI2 and AVX-512.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  foreach(processor haswell icelake-server)
    add_library(${processor} OBJECT on_host.cpp)
    target_link_libraries(${processor} PRIVATE bitspan::bitspan)
    target_compile_options(${processor} PRIVATE -march=${processor})
  endforeach()
endif()

# The files of `strict` include every header, so each is then linked from two files or more.
if(EACH_HEADER)
  set(include ${bitspan_SOURCE_DIR}/include)
  file(GLOB_RECURSE headers RELATIVE ${include} CONFIGURE_DEPENDS ${include}/*.hpp ${include}/*.cuh)
  foreach(header IN LISTS headers)
    set(sources alone/${header}.cu)
    file(STRINGS ${include}/${header} needs_toolkit REGEX "#include.*(cuda_runtime_api.h|runtime.hpp|allocator.hpp|scratch.hpp)")
    if(header MATCHES "hpp$" AND NOT needs_toolkit AND NOT RDC)
      list(APPEND sources alone/${header}.cpp)
    endif()
    foreach(source IN LISTS sources)
      file(CONFIGURE OUTPUT ${source} CONTENT "#include <${header}>\n")
      target_sources(strict PRIVATE ${PROJECT_BINARY_DIR}/${source})
    endforeach()
  endforeach()
endif()

if(NVRTC)
  find_package(CUDAToolkit REQUIRED)
  add_executable(nvrtc nvrtc.cpp)
  target_link_libraries(nvrtc PRIVATE CUDA::nvrtc)
  string(REGEX MATCH "[0-9]+" architecture "${CMAKE_CUDA_ARCHITECTURES};75") # The first, unless it is `native`.
  list(GET CUDAToolkit_INCLUDE_DIRS 0 toolkit)
  set(options -std=c++${STANDARD} -arch=sm_${architecture}
    -I${bitspan_SOURCE_DIR}/include -I${toolkit}/cccl -I${toolkit})
  add_custom_target(jit ALL VERBATIM
    COMMAND nvrtc ${PROJECT_SOURCE_DIR}/views.cu ${options}
    COMMAND nvrtc ${bitspan_SOURCE_DIR}/examples/frameworks/cupy_kernel.cu ${options} -default-device)
  foreach(file IN LISTS kernels)
    add_custom_command(TARGET jit POST_BUILD VERBATIM
      COMMAND nvrtc ${PROJECT_SOURCE_DIR}/${file} ${options} -default-device -DNDEBUG)
  endforeach()
endif()
