formats_library(common
  SOURCES codec.cpp error.cpp io.cpp memory.cpp output_file.cpp schema.cpp statistics_merge.cpp table.cpp threads.cpp
  KERNELS batcher.cpp codec_batch.cpp concatenate.cpp copy_bytes.cpp dictionary.cpp locate.cpp statistics.cpp
  LINK absl::strings OpenMP::OpenMP_CXX Snappy::snappy ZLIB::ZLIB zstd::libzstd ${BROTLIDEC_LIBRARY} ${LZ4_LIBRARY})
target_sources(common_device PRIVATE device_memory.cpp)
target_link_libraries(common_device PUBLIC CUDA::cudart_static)
