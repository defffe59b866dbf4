find_package(Threads REQUIRED)

# These are compiled here for the CPU, and in gpu/ for the GPU. A file's tag is its name.
set(algorithms ranges sweeps conversions searches selections segments batches expressions reductions
  fields matrices roaring tables tokens tiles known_faults huge)
list(TRANSFORM algorithms REPLACE "(.+)" "${CMAKE_CURRENT_SOURCE_DIR}/algorithms/\\1.cpp" OUTPUT_VARIABLE algorithm_files)

add_executable(host_tests ${algorithm_files})
target_link_libraries(host_tests PRIVATE bitspan_sanitized Catch2::Catch2WithMain)
bitspan_add_catch_tests(host_tests ${algorithms})

# The GPU's jobs and its access policy, on the CPU.
set(on_any_side ${algorithms})
list(REMOVE_ITEM on_any_side tiles known_faults huge)
list(TRANSFORM on_any_side REPLACE "(.+)" "algorithms/\\1.cpp" OUTPUT_VARIABLE files)
add_executable(gpu_policy_tests ${files})
target_compile_definitions(gpu_policy_tests PRIVATE TEST_GPU_POLICY)
target_link_libraries(gpu_policy_tests PRIVATE bitspan_sanitized Catch2::Catch2WithMain)
bitspan_add_catch_tests(gpu_policy_tests ${on_any_side})

add_test(NAME structure.layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/structure/layers.sh)
add_test(NAME structure.mutants COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/structure/mutants.sh)
set_property(TEST structure.mutants PROPERTY ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})

# The CPU's vector code depends on the instruction set, so the calls that have some also run with this machine's, with
# that less AVX-512, and with the code for processors other than x86.
function(add_vector_tests program)
  add_executable(${program} algorithms/conversions.cpp algorithms/sweeps.cpp unit/words.cpp)
  target_link_libraries(${program} PRIVATE bitspan::bitspan Catch2::Catch2WithMain)
  target_compile_options(${program} PRIVATE ${ARGN})
  bitspan_add_catch_tests(${program} conversions sweeps words)
endfunction()
add_vector_tests(native_tests -O2 -march=native)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_vector_tests(narrow_tests -O1 -march=native -mno-avx512f)
  add_vector_tests(portable_tests -O1 -U__SSE2__)
endif()

add_subdirectory(gpu)
add_subdirectory(unit)
