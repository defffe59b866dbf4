# These are compiled twice: here for the CPU, and in gpu/ for the GPU. A file's tag is its name.
set(algorithms ranges sweeps conversions searches selections segments batches known_faults huge)
list(TRANSFORM algorithms REPLACE "(.+)" "${CMAKE_CURRENT_SOURCE_DIR}/algorithms/\\1.cpp" OUTPUT_VARIABLE algorithm_files)

add_executable(host_tests ${algorithm_files})
target_link_libraries(host_tests PRIVATE bitspan_sanitized Catch2::Catch2WithMain)
bitspan_add_catch_tests(host_tests ${algorithms})

# The CPU's vector code depends on the instruction set, so the calls that have some also run with this machine's, and
# with the code for processors other than x86.
add_executable(native_tests algorithms/conversions.cpp algorithms/sweeps.cpp unit/words.cpp)
target_link_libraries(native_tests PRIVATE bitspan::bitspan Catch2::Catch2WithMain)
target_compile_options(native_tests PRIVATE -O2 -march=native)
bitspan_add_catch_tests(native_tests conversions sweeps words)
add_executable(portable_tests algorithms/conversions.cpp)
target_link_libraries(portable_tests PRIVATE bitspan::bitspan Catch2::Catch2WithMain)
target_compile_options(portable_tests PRIVATE -O1 -U__SSE2__)
bitspan_add_catch_tests(portable_tests conversions)

add_subdirectory(gpu)
add_subdirectory(unit)
