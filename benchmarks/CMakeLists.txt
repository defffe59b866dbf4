find_package(CLI11 CONFIG REQUIRED)

add_executable(bench_masks masks/baselines.cu masks/batches.cu masks/expressions.cu masks/fields.cu masks/graphs.cu
  masks/groups.cu masks/harness.cpp masks/main.cpp masks/matrices.cu masks/roaring.cu masks/selections.cu
  masks/shapes.cu masks/sweeps.cu masks/tables.cu masks/tokens.cu)
target_link_libraries(bench_masks PRIVATE bitspan::bitspan CLI11::CLI11)
target_compile_options(bench_masks PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
set_property(TARGET bench_masks PROPERTY EXCLUDE_FROM_ALL ${BITSPAN_BUILD_TESTS}) # It would add minutes to `./dev test`.

find_package(Arrow CONFIG QUIET)
if(Arrow_FOUND)
  add_executable(bench_host host.cpp)
  target_link_libraries(bench_host PRIVATE bitspan::bitspan Arrow::arrow_shared)
  target_compile_options(bench_host PRIVATE -march=native)
endif()

find_package(roaring CONFIG QUIET)
if(Arrow_FOUND AND roaring_FOUND)
  add_executable(bench_host_jobs EXCLUDE_FROM_ALL host_jobs.cpp)
  target_link_libraries(bench_host_jobs PRIVATE bitspan::bitspan Arrow::arrow_shared roaring::roaring)
  target_compile_options(bench_host_jobs PRIVATE -march=native)
endif()

if(BITSPAN_BUILD_FORMATS)
  add_subdirectory(formats)
endif()
