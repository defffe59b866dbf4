formats_library(common
  SOURCES codec.cpp error.cpp io.cpp memory.cpp output_file.cpp schema.cpp statistics_merge.cpp table.cpp threads.cpp
  KERNELS batcher.cpp codec_batch.cpp concatenate.cpp copy_bytes.cpp dictionary.cpp locate.cpp statistics.cpp
  LINK absl::strings Snappy::snappy TBB::tbb ZLIB::ZLIB zstd::libzstd ${BROTLIDEC_LIBRARY} ${LZ4_LIBRARY})
target_sources(common_device PRIVATE device_memory.cpp)
target_link_libraries(common_device PUBLIC CUDA::cudart_static)

if(BITSPAN_NVCOMP)
  find_package(nvcomp 5 CONFIG REQUIRED)
  target_sources(common_device PRIVATE nvcomp_codecs.cpp)
  target_compile_definitions(common_device PRIVATE FORMATS_NVCOMP)
  target_link_libraries(common_device PRIVATE nvcomp::nvcomp)
endif()
