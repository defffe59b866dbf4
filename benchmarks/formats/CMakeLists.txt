formats_library(fingerprint KERNELS fingerprint.cpp USES common)

add_executable(bench_formats main.cpp workload.cpp)
target_link_libraries(bench_formats PRIVATE CLI11::CLI11 fingerprint_device sides)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(BITSPAN_BUILD_TESTS)
  add_test(NAME bench_formats.checks_the_sample
    COMMAND bench_formats --repeats 1 ${PROJECT_SOURCE_DIR}/examples/formats/sample.parquet)
endif()
