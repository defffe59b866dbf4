// SPDX-License-Identifier: Apache-2.0
#include "transcode/sides.hpp"

#include "common/error.hpp"

#include <malloc.h>

namespace formats {
namespace {

#ifdef FORMATS_CPU_ONLY
namespace orc_gpu = orc::on_host;
namespace parquet_gpu = parquet::on_host;
bool find_gpu() { return false; }
std::unique_ptr<memory> gpu_memory(bool /*pooled*/) { return nullptr; }
#else
namespace orc_gpu = orc::on_device;
namespace parquet_gpu = parquet::on_device;
bool find_gpu() { return has_gpu(); }
std::unique_ptr<memory> gpu_memory(bool pooled) {
  return pooled ? std::make_unique<pooled_device_memory>() : std::make_unique<device_memory>();
}
#endif

}  // namespace

side::side(bool on_gpu, bool pooled) {
  if (on_gpu && !find_gpu()) throw std::runtime_error{"there is no GPU to run on"};
  if (pooled) {  // Freed host memory stays with the process, or each chunk would pay for fresh pages.
    ::mallopt(M_MMAP_MAX, 0);
    ::mallopt(M_TRIM_THRESHOLD, 1 << 30);
  }
  space_ = on_gpu ? gpu_memory(pooled) : std::make_unique<host_memory>();
}

bool side::gpu_is_available() { return find_gpu(); }

std::unique_ptr<reader> side::open_reader(file_format format, source const& file, read_options const& options) const {
  bool const is_orc = format == file_format::orc;
  if (space_->on_device()) return (is_orc ? orc_gpu::open_reader : parquet_gpu::open_reader)(*space_, file, options);
  return (is_orc ? orc::on_host::open_reader : parquet::on_host::open_reader)(*space_, file, options);
}

std::unique_ptr<writer> side::open_writer(file_format format, sink& file, schema const& fields,
                                          write_options const& options) const {
  bool const is_orc = format == file_format::orc;
  if (space_->on_device()) {
    return (is_orc ? orc_gpu::open_writer : parquet_gpu::open_writer)(*space_, file, fields, options);
  }
  return (is_orc ? orc::on_host::open_writer : parquet::on_host::open_writer)(*space_, file, fields, options);
}

file_format format_of(source const& file) {
  auto const bytes = file.read({0, smaller(file.size(), 4)});
  std::string const start{bytes.begin(), bytes.end()};
  require(start.starts_with("ORC") || start.starts_with("PAR"), "this is neither a Parquet nor an ORC file");
  return start.starts_with("ORC") ? file_format::orc : file_format::parquet;
}

}  // namespace formats
