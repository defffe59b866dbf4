add_library(sides STATIC EXCLUDE_FROM_ALL sides.cpp)
target_link_libraries(sides PUBLIC orc_device parquet_device)
set_property(TARGET sides PROPERTY POSITION_INDEPENDENT_CODE ON)

# For the tests: the CPU alone, with bounds checks and sanitizers.
add_library(sides_sanitized STATIC EXCLUDE_FROM_ALL sides.cpp)
target_link_libraries(sides_sanitized PUBLIC orc_sanitized parquet_sanitized)
target_compile_definitions(sides_sanitized PRIVATE FORMATS_CPU_ONLY)

add_executable(transcode columns.cpp flags.cpp main.cpp)
target_link_libraries(transcode PRIVATE absl::strings CLI11::CLI11 sides)
add_executable(transcode_sanitized EXCLUDE_FROM_ALL columns.cpp flags.cpp main.cpp)
target_link_libraries(transcode_sanitized PRIVATE absl::strings CLI11::CLI11 sides_sanitized)

# Optimising the parser of flags takes long and gains nothing.
set_source_files_properties(flags.cpp PROPERTIES COMPILE_OPTIONS -O0)
