formats_pytest(parquet test_parquet_bytes.py test_parquet_read.py test_parquet_write.py)

formats_tests(parquet_tests SOURCES chunks_test.cpp USES parquet TAGS chunks large)
target_sources(parquet_tests_host PRIVATE chain_test.cpp)
bitspan_add_catch_tests(parquet_tests_host chains)
set(fixtures ${CMAKE_CURRENT_BINARY_DIR}/fixtures)
add_test(NAME parquet_tests.fixtures
  COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/write_fixtures.py ${fixtures})
set_tests_properties(parquet_tests.fixtures PROPERTIES FIXTURES_SETUP parquet_files)
set_tests_properties(
  parquet_tests_host.chunks parquet_tests_host.large parquet_tests_device.chunks parquet_tests_device.large
  PROPERTIES FIXTURES_REQUIRED parquet_files ENVIRONMENT PARQUET_FIXTURES=${fixtures})
