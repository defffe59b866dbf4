// SPDX-License-Identifier: Apache-2.0
#include "common/io.hpp"

#include "common/error.hpp"
#include "common/threads.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace formats {

void source::check(byte_range range) const {
  require(range.offset >= 0 && range.size >= 0 && range.offset <= size() - range.size,
          "the file is cut short or damaged: it has ", size(), " bytes but points to ", range.size, " at offset ",
          range.offset);
}

std::vector<uint8_t> source::read(byte_range range) const {
  check(range);
  std::vector<uint8_t> bytes(range.size);
  read_into(range.offset, view_of(bytes));
  return bytes;
}

loaded_ranges source::load(memory& space, std::vector<byte_range> const& ranges) const {
  int64_t total = 0;
  std::vector<byte_range> reads;  // Ranges that follow each other in the file are read as one.
  for (byte_range const range : ranges) {
    check(range);
    if (range.size == 0) continue;
    total += range.size;
    if (reads.empty() || reads.back().offset + reads.back().size != range.offset) reads.push_back({range.offset, 0});
    reads.back().size += range.size;
  }

  loaded_ranges out{space.allocate<uint8_t>(total), {}};
  load_into(space, reads, out.owner.view());
  out.ranges.reserve(ranges.size());
  int64_t at = 0;
  for (byte_range const range : ranges) {
    out.ranges.push_back(out.owner.const_view().subspan(at, range.size));
    at += range.size;
  }
  return out;
}

/// The cores read parts of the ranges side by side. For a GPU they fill its staging memory, as often as it takes.
void source::load_into(memory& space, std::vector<byte_range> const& ranges, span<uint8_t> out) const {
  constexpr int64_t part_size = 1 << 20;
  std::vector<byte_range> parts;
  for (auto const [offset, size] : ranges) {
    for (int64_t done = 0; done < size; done += part_size) {
      parts.push_back({offset + done, std::min(part_size, size - done)});
    }
  }
  int64_t const wave_size = space.on_device() ? memory::usual_staging : unlimited;
  for (auto rest = view_of(parts); !rest.empty();) {
    std::vector<int64_t> starts{0};
    for (byte_range const part : rest) {
      if (starts.back() + part.size > wave_size) break;
      starts.push_back(starts.back() + part.size);
    }
    auto const stage = space.on_device() ? space.staging(starts.back()) : out;
    parallel_for(std::ssize(starts) - 1,
                 [&](int64_t i) { read_into(rest[i].offset, stage.slice(starts[i], starts[i + 1])); });
    if (space.on_device()) space.copy(stage, out.first(stage.size()));
    rest = rest.subspan(starts.size() - 1);
    out = out.subspan(stage.size());
  }
}

// O_NONBLOCK keeps the open of a named pipe from waiting for a writer.
file_source::file_source(std::filesystem::path const& path)
    : descriptor_{::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)} {
  if (descriptor_ < 0) throw std::system_error{errno, std::generic_category(), "cannot open " + quote(path.native())};
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    ::close(descriptor_);
    fail(quote(path.native()), " is not a regular file");
  }
  size_ = status.st_size;
}

file_source::~file_source() { ::close(descriptor_); }

void file_source::read_into(int64_t offset, span<uint8_t> out) const {
  while (!out.empty()) {
    auto const got = ::pread(descriptor_, out.data(), out.size(), offset);
    if (got < 0) throw std::system_error{errno, std::generic_category(), "cannot read the input"};
    require(got > 0, "the file shrank while it was being read");
    out = out.subspan(got);
    offset += got;
  }
}

loaded_ranges memory_source::load(memory& space, std::vector<byte_range> const& ranges) const {
  if (resident_.empty()) return source::load(space, ranges);
  loaded_ranges out;
  out.ranges.reserve(ranges.size());
  for (byte_range const range : ranges) {
    check(range);
    out.ranges.push_back(resident_.subspan(range.offset, range.size));
  }
  return out;
}

void memory_source::load_into(memory& space, std::vector<byte_range> const& ranges, span<uint8_t> out) const {
  constexpr int64_t worth_a_transfer = 64 << 10;
  if (!space.on_device() || out.ssize() < std::ssize(ranges) * worth_a_transfer) {
    return source::load_into(space, ranges, out);
  }
  for (auto const [offset, size] : ranges) {
    space.send(host_.subspan(offset, size), out.first(size));
    out = out.subspan(size);
  }
}

void memory_source::read_into(int64_t offset, span<uint8_t> out) const {
  std::copy_n(host_.subspan(offset, out.size()).data(), out.size(), out.data());
}

void sink::write_from(memory& space, bytes_view bytes) {
  if (!space.on_device()) return write(bytes);
  for (int64_t at = 0; at < bytes.ssize(); at += memory::usual_staging) {
    auto const part = space.staging(std::min(memory::usual_staging, bytes.ssize() - at));
    space.copy(bytes.subspan(at, part.size()), part);
    write(part);
  }
}

}  // namespace formats
