find_path(APACHE_ORC_INCLUDE_DIR orc/OrcFile.hh REQUIRED)
find_library(APACHE_ORC_LIBRARY orc REQUIRED)
add_executable(orc_probe orc_probe.cpp)
target_include_directories(orc_probe SYSTEM PRIVATE ${APACHE_ORC_INCLUDE_DIR})
target_link_libraries(orc_probe PRIVATE ${APACHE_ORC_LIBRARY})
target_compile_options(orc_probe PRIVATE -O0)

formats_tests(orc_tests SOURCES chunks.cpp exact_masks.cpp USES orc TAGS chunks exact_masks)
formats_pytest(orc_files test_index.py test_read.py test_write.py)
