option(BITSPAN_NVCOMP "Run Snappy and ZSTD on the GPU. nvCOMP is for trusted files: it does not check its input" OFF)

find_package(absl CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED GLOBAL)
find_package(Protobuf CONFIG REQUIRED)
find_package(Snappy CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED COMPONENTS tbb)
find_package(ZLIB REQUIRED)
find_package(zstd CONFIG REQUIRED)
find_library(BROTLIDEC_LIBRARY brotlidec REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED)

# Adds files with kernels to a target for the GPU. nvcc gets them as one unit, as its headers cost more than they do.
function(formats_device_sources target)
  set(includes "")
  foreach(source IN LISTS ARGN)
    string(APPEND includes "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT ${target}.cu CONTENT "${includes}")
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}.cu)
  target_compile_definitions(${target} PRIVATE FORMATS_ON_DEVICE)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--expt-relaxed-constexpr>")
endfunction()

# formats_library(NAME SOURCES ... KERNELS ... USES ... LINK ...) makes three libraries:
#   NAME_host       SOURCES and KERNELS for the CPU
#   NAME_sanitized  the same with bounds checks and sanitizers
#   NAME_device     KERNELS for the GPU, on top of NAME_host
# USES names other such libraries, without a suffix. LINK names packages.
function(formats_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;USES;LINK")
  add_library(${name}_host STATIC EXCLUDE_FROM_ALL ${arg_SOURCES} ${arg_KERNELS})
  add_library(${name}_sanitized STATIC EXCLUDE_FROM_ALL ${arg_SOURCES} ${arg_KERNELS})
  add_library(${name}_device STATIC EXCLUDE_FROM_ALL)
  formats_device_sources(${name}_device ${arg_KERNELS})
  target_link_libraries(${name}_host PUBLIC bitspan::bitspan)
  target_link_libraries(${name}_sanitized PUBLIC bitspan_sanitized)
  target_link_libraries(${name}_device PUBLIC ${name}_host)
  foreach(variant host sanitized device)
    list(TRANSFORM arg_USES APPEND _${variant} OUTPUT_VARIABLE used)
    target_link_libraries(${name}_${variant} PUBLIC ${used} PRIVATE ${arg_LINK})
    target_include_directories(${name}_${variant} PUBLIC ${PROJECT_SOURCE_DIR}/examples/formats)
    target_compile_features(${name}_${variant} PUBLIC cxx_std_20)
    set_property(TARGET ${name}_${variant} PROPERTY POSITION_INDEPENDENT_CODE ON)
    # Descriptors are aggregates whose unnamed members are meant to be zero.
    target_compile_options(${name}_${variant} PUBLIC -Wno-missing-field-initializers)
  endforeach()
  target_compile_features(${name}_device PUBLIC cuda_std_20)
endfunction()

add_subdirectory(common)
add_subdirectory(parquet)
add_subdirectory(orc)
add_subdirectory(transcode)

# For other projects. The first of each pair has both sides, and the second only the CPU's.
foreach(format parquet orc)
  add_library(bitspan::${format} ALIAS ${format}_device)
  add_library(bitspan::${format}_host ALIAS ${format}_host)
endforeach()
