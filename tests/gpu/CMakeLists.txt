set_source_files_properties(${algorithm_files} PROPERTIES LANGUAGE CUDA)
add_executable(gpu_tests ${algorithm_files} device.cu interop.cu stops.cu)
target_link_libraries(gpu_tests PRIVATE bitspan_checked Catch2::Catch2WithMain)
bitspan_add_catch_tests(gpu_tests ${algorithms} device interop guard_after guard_before checked_index empty_search)
