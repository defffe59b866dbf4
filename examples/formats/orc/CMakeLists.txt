add_library(orc_messages STATIC EXCLUDE_FROM_ALL orc.proto)
protobuf_generate(TARGET orc_messages)
target_include_directories(orc_messages SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(orc_messages PUBLIC protobuf::libprotobuf)
target_compile_options(orc_messages PRIVATE -w)
set_property(TARGET orc_messages PROPERTY POSITION_INDEPENDENT_CODE ON)

formats_library(orc
  SOURCES read/message.cpp read/stripe.cpp read/tail.cpp
    write/file_builder.cpp write/plan.cpp write/statistics_message.cpp write/types_message.cpp
  KERNELS read/decode_slices.cpp read/decode_streams.cpp read/decompress.cpp read/faults.cpp read/measure.cpp
    read/pass.cpp read/place_values.cpp read/reader.cpp read/seek_slices.cpp
    write/choose_dictionaries.cpp write/compress_streams.cpp write/encode_streams.cpp write/gather_values.cpp
    write/survey.cpp write/writer.cpp
  USES common
  LINK orc_messages absl::int128 absl::strings utf8_range::utf8_validity)
