// SPDX-License-Identifier: Apache-2.0
#include "parquet/read/page_bodies.hpp"

#include "common/codec_batch.hpp"
#include "common/threads.hpp"
#include "parquet/read/page_codecs.hpp"

#include <zlib.h>

namespace formats::parquet::inline SIDE {
namespace {

void verify_checksums(source const& file, pass const& pages) {
  std::vector<int64_t> checked;
  for (int64_t i = 0; i < std::ssize(pages.headers); ++i) {
    if (pages.headers[i]->checksum) checked.push_back(i);
  }
  parallel_for(std::ssize(checked), [&](int64_t i) {
    page_header const& page = *pages.headers[checked[i]];
    auto const body = file.read(page.body());
    if (page.checksum != crc32_z(0, body.data(), body.size())) {
      fail_at(pages.layout, pages.leaf_of_page[checked[i]], page, "its checksum does not match");
    }
  });
}

bool inflate_hadoop_lz4(context& ctx, bytes_view stored, span<uint8_t> out) {
  host_memory host;
  auto const in = ctx.space.download(stored);
  auto const inflated = host.allocate<uint8_t>(out.ssize());
  bool const worked = inflate_on_host(compression::hadoop_lz4, view_of(in), inflated.view());
  if (worked) ctx.space.copy(inflated.view(), out);
  return worked;
}

void inflate_pages(context& ctx, pass& owner, span<page_info> pages) {
  int64_t total = 0;
  for (page_header const* header : owner.headers) total += inflated_size(*header);
  span<uint8_t> room = owner.bytes.emplace_back(ctx.space.allocate<uint8_t>(total)).view();
  auto const refuse = [&](int64_t page) {
    fail_at(owner.layout, pages[page].leaf, *owner.headers[page], "it does not decompress to its stated size");
  };

  std::vector<codec_job> jobs;
  std::vector<int64_t> page_of_job;
  for (int64_t i = 0; i < pages.ssize(); ++i) {
    page_header const& header = *owner.headers[i];
    if (header.compressed_by == compression::none) continue;
    bytes_view const stored = pages[i].data;
    auto const out = room.first(inflated_size(header));
    room = room.subspan(out.size());
    pages[i].data = out;
    if (out.empty()) continue;  // Writers store nothing here, which no codec takes, or an empty stream.
    if (header.compressed_by != compression::hadoop_lz4) {
      jobs.push_back({codec_of(header.compressed_by), stored, out});
      page_of_job.push_back(i);
    } else if (!inflate_hadoop_lz4(ctx, stored, out)) {
      refuse(i);
    }
  }
  if (jobs.empty()) return;
  auto const sizes = decompress_all(ctx, jobs);
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (sizes[job] != jobs[job].out.ssize()) refuse(page_of_job[job]);
  }
}

}  // namespace

void load_bodies(context& ctx, source const& file, pass& owner, span<page_info> pages) {
  verify_checksums(file, owner);
  std::vector<byte_range> ranges;  // With their headers, a chunk's pages are one read.
  ranges.reserve(pages.size());
  for (page_header const* header : owner.headers) {
    ranges.push_back({header->offset, int64_t{header->header_size} + header->stored_size});
  }
  loaded_ranges const loaded = file.load(ctx.space, ranges);
  owner.bytes.push_back(loaded.owner);

  for (int64_t i = 0; i < pages.ssize(); ++i) {
    page_header const& header = *owner.headers[i];
    byte_cursor body{loaded.ranges[i].subspan(header.header_size)};
    pages[i].repetitions = body.take(header.repetition_size);
    pages[i].definitions = body.take(header.definition_size);
    pages[i].data = body.rest();
  }
  inflate_pages(ctx, owner, pages);
}

}  // namespace formats::parquet::inline SIDE
