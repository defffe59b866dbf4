set_source_files_properties(${algorithm_files} PROPERTIES LANGUAGE CUDA)
set(topics device handle interop lists logits races soak users_types)
list(TRANSFORM topics APPEND .cu OUTPUT_VARIABLE topic_files)

# A test that must stop its kernel with this message. Catch2 exits with 4 where it skipped the test.
function(add_stop_test program tag message)
  add_test(NAME ${program}.${tag} COMMAND ${program} [${tag}] --warn UnmatchedTestSpec)
  set_tests_properties(${program}.${tag} PROPERTIES
    SKIP_RETURN_CODE 4 PASS_REGULAR_EXPRESSION "bitspan: ${message}.*All tests passed")
endfunction()

function(add_gpu_tests program library)
  add_executable(${program} ${algorithm_files} ${topic_files} stops.cu)
  target_link_libraries(${program} PRIVATE ${library} Catch2::Catch2WithMain Threads::Threads)
  bitspan_add_catch_tests(${program} ${algorithms} ${topics} wrong_side guard_after guard_before)
  set_tests_properties(${program}.handle PROPERTIES RUN_SERIAL ON) # It measures the GPU's free memory.
  add_stop_test(${program} empty_search "value.. of a search that found nothing")
  add_stop_test(${program} partial_warp "warp and block need a block of whole warps")
  add_stop_test(${program} partial_block "warp and block need a block of whole warps")
  add_stop_test(${program} host_in_kernel "host and device work only in host code")
  add_stop_test(${program} device_in_kernel "host and device work only in host code")
endfunction()

add_gpu_tests(gpu_tests bitspan_checked)
add_stop_test(gpu_tests checked_index "index 16 is outside a size of 16")

# The whole of these tests takes many minutes to build, so by default that needs a GPU to run them on.
string(COMPARE EQUAL "${no_gpu}" 0 has_gpu)
option(BITSPAN_FULL_GPU_TESTS "Build the GPU tests for every executor, optimised, with and without the checks" ${has_gpu})
if(BITSPAN_FULL_GPU_TESTS)
  add_library(bitspan_unchecked INTERFACE)
  target_link_libraries(bitspan_unchecked INTERFACE bitspan::bitspan)
  target_compile_definitions(bitspan_unchecked INTERFACE BITSPAN_CHECKED=0)
  add_gpu_tests(gpu_tests_unchecked bitspan_unchecked)
else()
  target_compile_definitions(gpu_tests PRIVATE TEST_ONLY_SKIPS)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    target_compile_options(gpu_tests PRIVATE -Ofc=max -Xcompiler=-O0)
  endif()
endif()
