#include "common/io.hpp"

#include "common/error.hpp"
#include "common/threads.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace formats {
namespace {

/// Files are read in parts of this size, and cross to and from a GPU through a host buffer no larger.
constexpr int64_t staging_size = 8 << 20;

}  // namespace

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
    total += range.size;
    if (reads.empty() || reads.back().offset + reads.back().size != range.offset) reads.push_back({range.offset, 0});
    reads.back().size += range.size;
  }

  loaded_ranges out{space.allocate<uint8_t>(total), {}};
  std::vector<std::pair<int64_t, span<uint8_t>>> parts;
  int64_t at = 0;
  for (byte_range const read : reads) {
    for (int64_t done = 0; done < read.size; done += staging_size) {
      parts.emplace_back(read.offset + done,
                         out.owner.view().subspan(at + done, std::min(staging_size, read.size - done)));
    }
    at += read.size;
  }
  if (space.on_device()) {
    std::vector<uint8_t> stage(std::min(total, staging_size));
    for (auto const& [offset, to] : parts) {
      read_into(offset, view_of(stage).first(to.size()));
      space.copy(view_of(stage).first(to.size()), to);
    }
  } else {
    parallel_for(std::ssize(parts), [&](int64_t i) { read_into(parts[i].first, parts[i].second); });
  }
  at = 0;
  for (byte_range const range : ranges) {
    out.ranges.push_back(out.owner.const_view().subspan(at, range.size));
    at += range.size;
  }
  return out;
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
  for (byte_range const range : ranges) {
    check(range);
    out.ranges.push_back(resident_.subspan(range.offset, range.size));
  }
  return out;
}

void memory_source::read_into(int64_t offset, span<uint8_t> out) const {
  std::copy_n(host_.subspan(offset, out.size()).data(), out.size(), out.data());
}

void sink::write_from(memory& space, bytes_view bytes) {
  if (!space.on_device()) return write(bytes);
  std::vector<uint8_t> stage(std::min(bytes.ssize(), staging_size));
  for (int64_t at = 0; at < bytes.ssize(); at += staging_size) {
    auto const part = view_of(stage).first(std::min(staging_size, bytes.ssize() - at));
    space.copy(bytes.subspan(at, part.size()), part);
    write(part);
  }
}

}  // namespace formats
