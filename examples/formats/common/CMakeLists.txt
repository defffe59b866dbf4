formats_library(common
  SOURCES arrow_structs.cpp codec.cpp error.cpp io.cpp memory.cpp metadata.cpp output_file.cpp schema.cpp
    statistics_merge.cpp table.cpp threads.cpp time_zone.cpp
  KERNELS arrow_export.cpp batcher.cpp calendar.cpp codec_batch.cpp concatenate.cpp copy_bytes.cpp dictionary.cpp
    filter.cpp locate.cpp statistics.cpp
  LINK absl::strings absl::time protobuf::libprotobuf utf8_range::utf8_validity Snappy::snappy TBB::tbb ZLIB::ZLIB
    zstd::libzstd ${BROTLIDEC_LIBRARY} ${LZ4_LIBRARY})
target_sources(common_device PRIVATE device_memory.cpp)
target_link_libraries(common_device PUBLIC CUDA::cudart_static)

# Many systems leave out legacy zones such as US/Pacific, so the readers also look in a database that has them.
find_path(FORMATS_ZONEINFO US/Pacific PATHS ${CMAKE_PREFIX_PATH} /usr PATH_SUFFIXES share/zoneinfo REQUIRED)
set_source_files_properties(time_zone.cpp PROPERTIES COMPILE_DEFINITIONS FORMATS_ZONEINFO="${FORMATS_ZONEINFO}")

if(BITSPAN_NVCOMP)
  find_package(nvcomp 5.1 CONFIG REQUIRED)
  target_sources(common_device PRIVATE nvcomp_codecs.cpp)
  target_compile_definitions(common_device PRIVATE FORMATS_NVCOMP)
  target_link_libraries(common_device PRIVATE nvcomp::nvcomp)
endif()
