// SPDX-License-Identifier: Apache-2.0
#include "workload.hpp"

#include "../median.hpp"
#include "fingerprint.hpp"

#include <bitspan/executors/device/runtime.hpp>

#include <algorithm>

namespace formats {
namespace {

using bitspan::check_cuda;

std::vector<table> read_all(side const& where, source const& file, read_options const& options = {}) {
  std::vector<table> chunks;
  for (auto const from = where.open_reader(format_of(file), file, options); from->has_next();) {
    chunks.push_back(from->read_chunk());
  }
  return chunks;
}

/// A file in the kernels' memory.
class resident_sink : public sink {
 public:
  resident_sink(memory& space, span<uint8_t> room) : space_{space}, room_{room} {}
  void write(bytes_view bytes) override {
    space_.send(bytes, room_.subspan(size_, bytes.size()));
    size_ += bytes.ssize();
  }
  void write_from(memory& /*space*/, bytes_view bytes) override { write(bytes); }
  bytes_view written() const { return room_.first(size_); }

 private:
  memory& space_;
  span<uint8_t> room_;
  int64_t size_ = 0;
};

}  // namespace

workload::workload(side const& where, std::filesystem::path const& path, int repeats)
    : where_{where}, repeats_{repeats} {
  file_source const file{path};
  bytes_ = file.read({0, file.size()});
  resident_ = where.space().upload(bytes_);
  format_ = format_of(file);
  side const cpu{false, false};
  fields_ = cpu.open_reader(format_, file, {})->fields();
  expected_ = on_host::fingerprint(cpu.space(), read_all(cpu, memory_source{view_of(bytes_), view_of(bytes_)}));
}

void workload::check(std::vector<table> const& chunks, std::vector<uint64_t> const& expected) const {
  memory& space = where_.space();
  if ((space.on_device() ? on_device::fingerprint : on_host::fingerprint)(space, chunks) != expected) {
    throw std::runtime_error{"the columns differ from those that the CPU decoded"};
  }
}

template <class Run>
double workload::median_milliseconds(Run const& run) const {
  auto const finished = [&] {
    run();
    if (where_.space().on_device()) check_cuda(cudaDeviceSynchronize());
  };
  return bench::median_microseconds(repeats_, finished, 2) / 1000;
}

timing workload::read_from(source const& file) const {
  check(read_all(where_, file), expected_);
  return {median_milliseconds([&] { read_all(where_, file); }), file.size()};
}

timing workload::read() const { return read_from(memory_source{view_of(bytes_), resident_.view()}); }

timing workload::read_pinned() const {
  void* data = nullptr;
  check_cuda(cudaMallocHost(&data, bytes_.size()));
  std::unique_ptr<void, decltype(&cudaFreeHost)> const owner{data, cudaFreeHost};
  span<uint8_t> const pinned{static_cast<uint8_t*>(data), bytes_.size()};
  std::ranges::copy(bytes_, pinned.begin());
  return read_from(memory_source{pinned});
}

timing workload::read_stretch(bool by_mask) const {
  memory_source const file{view_of(bytes_), resident_.view()};
  int64_t const rows = where_.open_reader(format_, file, {})->rows();
  read_options const range{.first_row = rows * 3 / 7, .row_count = rows / 100};
  bitspan::host_mask<> wanted{rows};
  fill(bitspan::host, wanted.bits().slice(range.first_row, range.first_row + range.row_count), true);
  read_options const options = by_mask ? read_options{.row_mask = wanted.bits()} : range;
  side const cpu{false, false};
  check(read_all(where_, file, options),
        on_host::fingerprint(cpu.space(), read_all(cpu, memory_source{view_of(bytes_)}, range)));
  return {median_milliseconds([&] { read_all(where_, file, options); }), file.size()};
}

timing workload::write(file_format format, write_options const& options) const {
  memory& space = where_.space();
  auto const chunks = read_all(where_, memory_source{view_of(bytes_), resident_.view()});
  int64_t decoded = 0;
  for (table const& chunk : chunks) decoded += size_in_bytes(chunk);
  auto const room = space.allocate<uint8_t>(2 * decoded + (64 << 20));
  bytes_view written;
  double const milliseconds = median_milliseconds([&] {
    resident_sink file{space, room.view()};
    auto const to = where_.open_writer(format, file, fields_, options);
    for (table const& chunk : chunks) to->write(chunk);
    to->close();
    written = file.written();
  });
  auto const on_host = space.download(written);
  check(read_all(where_, memory_source{view_of(on_host), written}), expected_);
  return {milliseconds, written.ssize()};
}

}  // namespace formats
