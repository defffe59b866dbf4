// SPDX-License-Identifier: Apache-2.0
//
// The numbers in this file are the field ids of parquet.thrift.
#include "parquet/read/page_headers.hpp"

#include "common/error.hpp"
#include "parquet/read/thrift_reader.hpp"

#include <algorithm>
#include <utility>

namespace formats::parquet {
namespace {

/// For a DictionaryPageHeader too, whose third field is not an encoding.
void read_v1_fields(thrift_reader& in, page_header& page, bool has_levels) {
  in.structure([&](int64_t id) {
    if (id == 1) page.count = in.i32();
    if (id == 2) page.values = in.i32<encoding>();
    if (id == 3 && has_levels) page.definitions = in.i32<encoding>();
    if (id == 4 && has_levels) page.repetitions = in.i32<encoding>();
  });
}

void read_v2_fields(thrift_reader& in, page_header& page) {
  in.structure([&](int64_t id) {
    if (id == 1) page.count = in.i32();
    if (id == 3) page.header_rows = in.i32();
    if (id == 4) page.values = in.i32<encoding>();
    if (id == 5) page.definition_size = in.i32();
    if (id == 6) page.repetition_size = in.i32();
    if (id == 7 && !in.boolean()) page.compressed_by = compression::none;
  });
}

/// Returns whether the bytes hold all of a header.
bool parse_header(bytes_view bytes, page_header& page) {
  thrift_reader in{bytes};
  in.structure([&](int64_t id) {
    if (id == 1) page.type = in.i32<page_type>();
    if (id == 2) page.size = in.i32();
    if (id == 3) page.stored_size = in.i32();
    if (id == 4) page.checksum = static_cast<uint32_t>(in.i32());
    if (id == 5 || id == 7) read_v1_fields(in, page, id == 5);
    if (id == 8) read_v2_fields(in, page);
  });
  page.header_size = static_cast<int32_t>(in.position());
  if (page.compressed_by == compression::none) page.size = page.stored_size;
  return !in.failed();
}

/// A header does not state its size, so this reads a little, and more only if that was too little. Among small pages
/// it reads the next headers too.
class header_window {
 public:
  header_window(source const& file, int64_t end) : file_{file}, end_{end} {}

  /// For offsets that ascend. Fills in a page that knows its place.
  std::optional<page_header> read(page_header const& blank) {
    int64_t const most = std::min(end_ - blank.offset, max_page_header_size);
    int64_t const stride = blank.offset - std::exchange(last_, blank.offset);
    for (int64_t size = stride < small_page ? 32 << 10 : 256;; size *= 16) {
      auto const held = view_of(bytes_).subspan(std::min(blank.offset - begin_, std::ssize(bytes_)));
      if (page_header page = blank; !held.empty() && parse_header(held, page)) return page;
      if (held.ssize() >= most) return std::nullopt;
      begin_ = blank.offset;
      bytes_ = file_.read({begin_, std::min(size, most)});
    }
  }

 private:
  static constexpr int64_t small_page = 2048;

  source const& file_;
  int64_t end_;
  int64_t last_ = -small_page;
  int64_t begin_ = 0;
  std::vector<uint8_t> bytes_;
};

bool suits(encoding values, physical_type type) {
  using enum physical_type;
  switch (values) {
    case encoding::plain:
    case encoding::dictionary: return true;
    case encoding::rle: return type == boolean;
    case encoding::delta_binary_packed: return type == int32 || type == int64;
    case encoding::delta_length_byte_array: return type == byte_array;
    case encoding::delta_byte_array: return type == byte_array || type == fixed_byte_array;
    case encoding::byte_stream_split: return type != boolean && type != byte_array;
    default: return false;
  }
}

/// The most bytes that one stored byte can become. Brotli's bound is too loose to be of use.
int64_t best_ratio(compression kind) {
  switch (kind) {
    case compression::snappy: return 32;
    case compression::hadoop_lz4:
    case compression::raw_lz4: return 256;
    case compression::gzip: return 1032;
    case compression::zstd: return 32'768;
    default: return std::numeric_limits<int32_t>::max();
  }
}

/// What is wrong with the header of a data or dictionary page, or nothing.
std::string header_fault(page_header const& page, leaf_layout const& leaf) {
  auto const is_for_levels = [](encoding levels) { return levels == encoding::rle || levels == encoding::bit_packed; };
  int64_t const levels = int64_t{page.repetition_size} + page.definition_size;
  if (page.count < 0 || page.size < 0 || page.repetition_size < 0 || page.definition_size < 0 ||
      levels > std::min(page.size, page.stored_size) || (page.type != page_type::data_v2 && levels > 0)) {
    return "its header has impossible sizes";
  }
  if (page.count > max_page_values) {
    return "it claims " + std::to_string(page.count) + " values, over the limit of " + std::to_string(max_page_values);
  }
  if (page.compressed_by != compression::none && page.size > page.stored_size * best_ratio(page.compressed_by)) {
    return "it claims " + std::to_string(page.size) + " bytes, more than its codec can make of what is stored";
  }
  if (!suits(page.values, leaf.stored.physical) ||
      (page.type == page_type::dictionary && page.values != encoding::plain)) {
    return "encoding " + std::to_string(static_cast<int>(page.values)) + " is not supported for these values";
  }
  if ((leaf.top.max_repetition > 0 && !is_for_levels(page.repetitions)) ||
      (leaf.top.min_definition > 0 && !is_for_levels(page.definitions))) {
    return "the encoding of its levels is not supported";
  }
  return {};
}

std::string chunk_fault(column_chunk const& chunk, int64_t levels, int64_t rows) {
  if (chunk.encrypted) return "the column is encrypted, which is not supported";
  if (chunk.elsewhere) return "the column is in another file, which is not supported";
  if (chunk.compressed_by == compression::lzo) return "LZO compression is not supported";
  if (chunk.compressed_by < compression::none || chunk.compressed_by > compression::raw_lz4) {
    return "compression " + std::to_string(static_cast<int>(chunk.compressed_by)) + " is unknown";
  }
  return levels < rows ? "the column has fewer values than rows" : "";
}

}  // namespace

void fail_at(file_layout const& layout, int64_t leaf, page_header const& page, std::string_view cause) {
  fail("column ", layout.fields.path(layout.leaves[leaf].field()), ", row group ", page.row_group, ", page ",
       page.ordinal, ": ", cause);
}

std::vector<page_header> read_page_headers(source const& file, footer const& metadata, file_layout const& layout,
                                           int64_t leaf, int32_t group) {
  column_chunk const& chunk = metadata.row_groups[group].chunks[layout.leaves[leaf].chunk];
  int64_t const rows = metadata.row_groups[group].rows;
  int64_t missing = layout.leaves[leaf].top.max_repetition == 0 ? rows : chunk.levels;
  page_header next{.offset = chunk.begin, .compressed_by = chunk.compressed_by, .row_group = group};
  if (auto const fault = chunk_fault(chunk, missing, rows); !fault.empty()) fail_at(layout, leaf, next, fault);

  std::vector<page_header> pages;
  std::shared_ptr<page_header const> dictionary;
  header_window headers{file, chunk.end};
  for (; missing > 0; ++next.ordinal) {
    auto const expect = [&](bool condition, std::string_view cause) {
      if (!condition) fail_at(layout, leaf, next, cause);
    };
    auto parsed = headers.read(next);
    if (!parsed) fail_at(layout, leaf, next, "its header is damaged or missing");
    page_header& page = *parsed;
    next.offset = page.body().offset + page.stored_size;
    expect(page.stored_size >= 0 && next.offset <= chunk.end, "it runs past the end of its column chunk");
    bool const is_dictionary = page.type == page_type::dictionary;
    if (!is_dictionary && page.type != page_type::data_v1 && page.type != page_type::data_v2) continue;

    if (page.values == encoding::plain_dictionary) page.values = is_dictionary ? encoding::plain : encoding::dictionary;
    auto const fault = header_fault(page, layout.leaves[leaf]);
    expect(fault.empty(), fault);
    if (is_dictionary) {
      expect(!dictionary, "it is a second dictionary");
      dictionary = std::make_shared<page_header const>(page);
    } else if (page.count > 0) {
      expect(page.count <= missing, "it has more values than its column chunk");
      missing -= page.count;
      if (pages.empty()) pages.reserve(std::min<int64_t>(missing / page.count + 2, 1024));
      if (layout.leaves[leaf].top.max_repetition == 0) page.rows = page.count;
      page.begins_chunk = pages.empty();
      page.ends_chunk = missing == 0;
      if (page.values == encoding::dictionary) page.dictionary = dictionary;
      pages.push_back(std::move(page));
    }
  }
  return pages;
}

}  // namespace formats::parquet
