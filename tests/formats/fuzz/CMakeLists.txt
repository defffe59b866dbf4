formats_tests(damage_tests SOURCES damage_test.cpp USES orc parquet TAGS mutations replay)
set(seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds)
add_test(NAME damage_tests.seeds COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/write_seeds.py ${seeds})
set_tests_properties(damage_tests.seeds PROPERTIES FIXTURES_SETUP fuzz_seeds)
set_tests_properties(
  damage_tests_host.mutations damage_tests_host.replay damage_tests_device.mutations damage_tests_device.replay
  PROPERTIES FIXTURES_REQUIRED fuzz_seeds ENVIRONMENT FUZZ_INPUTS=${seeds})

# These need Clang, and coverage in the libraries too. fuzz.sh sets up such a build.
find_package(TBB CONFIG REQUIRED COMPONENTS tbb)
set(fuzzes_parquet false)
set(fuzzes_orc true)
foreach(format parquet orc)
  add_executable(fuzz_${format} EXCLUDE_FROM_ALL fuzz_reader.cpp)
  target_compile_definitions(fuzz_${format} PRIVATE FUZZ_ORC=${fuzzes_${format}})
  target_link_libraries(fuzz_${format} PRIVATE orc_sanitized parquet_sanitized TBB::tbb)
  target_link_options(fuzz_${format} PRIVATE -fsanitize=fuzzer)
endforeach()
add_executable(fuzz_snappy EXCLUDE_FROM_ALL fuzz_snappy.cpp)
target_link_libraries(fuzz_snappy PRIVATE common_sanitized)
target_link_options(fuzz_snappy PRIVATE -fsanitize=fuzzer)
