# These are compiled twice: here for the CPU, and in gpu/ for the GPU. A file's tag is its name.
set(algorithms ranges sweeps conversions searches selections segments batches known_faults huge)
list(TRANSFORM algorithms REPLACE "(.+)" "${CMAKE_CURRENT_SOURCE_DIR}/algorithms/\\1.cpp" OUTPUT_VARIABLE algorithm_files)

add_executable(host_tests ${algorithm_files})
target_link_libraries(host_tests PRIVATE bitspan_sanitized Catch2::Catch2WithMain)
bitspan_add_catch_tests(host_tests ${algorithms})

add_subdirectory(gpu)
add_subdirectory(unit)
