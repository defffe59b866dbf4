formats_library(parquet
  SOURCES
    read/arrow_schema.cpp read/categories.cpp read/footer.cpp read/layout.cpp read/page_codecs.cpp read/page_headers.cpp
    read/page_queue.cpp read/page_rows.cpp read/planner.cpp read/types.cpp
    write/metadata.cpp write/schema_elements.cpp write/storage.cpp
  KERNELS
    read/bounds.cpp read/decode.cpp read/load_pages.cpp read/outputs.cpp read/page_bodies.cpp read/pass.cpp
    read/reader.cpp read/unpack_levels.cpp read/unpack_values.cpp
    write/bodies.cpp write/choose_dictionaries.cpp write/chunk_statistics.cpp write/cut_pages.cpp write/streams.cpp
    write/time_units.cpp write/writer.cpp
  USES common
  LINK absl::strings ZLIB::ZLIB)
