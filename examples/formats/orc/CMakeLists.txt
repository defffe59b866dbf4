add_library(orc_messages STATIC EXCLUDE_FROM_ALL orc.proto)
protobuf_generate(TARGET orc_messages)
target_include_directories(orc_messages SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(orc_messages PUBLIC protobuf::libprotobuf)
target_compile_options(orc_messages PRIVATE -w)

formats_library(orc
  SOURCES read/message.cpp read/stripe.cpp read/tail.cpp read/time_zone.cpp
    write/file_builder.cpp write/plan.cpp write/statistics_message.cpp
  KERNELS read/decode_slices.cpp read/decode_streams.cpp read/decompress.cpp read/faults.cpp read/measure.cpp
    read/pass.cpp read/place_values.cpp read/reader.cpp read/seek_slices.cpp
    write/choose_dictionaries.cpp write/compress_streams.cpp write/encode_streams.cpp write/gather_values.cpp
    write/survey.cpp write/writer.cpp
  USES common
  LINK orc_messages absl::int128 absl::strings absl::time)

# Many systems leave out legacy zones such as US/Pacific, so the reader also looks in a database that has them.
find_path(FORMATS_ZONEINFO US/Pacific PATHS ${CMAKE_PREFIX_PATH} /usr PATH_SUFFIXES share/zoneinfo REQUIRED)
set_source_files_properties(read/time_zone.cpp PROPERTIES COMPILE_DEFINITIONS FORMATS_ZONEINFO="${FORMATS_ZONEINFO}")
