// SPDX-License-Identifier: Apache-2.0
//
// Batches of blocks through the codecs, and our own Snappy decoder against the Snappy library.
#include "common/codec_batch.hpp"
#include "common/table.hpp"
#include "snappy_oracle.hpp"
#include "test_side.hpp"

#include <random>

namespace formats::inline SIDE {
namespace {

using bytes = std::vector<uint8_t>;

struct maker {
  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed): every run tries the same blocks

  uint32_t below(uint64_t end) { return static_cast<uint32_t>(random() % end); }
  uint32_t any_scale(int bits) { return below(uint64_t{1} << below(bits + 1)); }

  /// Noise and repeats of earlier bytes, with lengths and distances of a scale that differs from text to text.
  bytes text(std::size_t size) {
    bytes out;
    auto const noise = static_cast<int>(below(14));
    auto const repeat = static_cast<int>(below(12));
    auto const distance = static_cast<int>(below(17));
    while (out.size() < size) {
      for (uint32_t n = any_scale(noise) + 1; n > 0; --n) out.push_back(static_cast<uint8_t>(random()));
      std::size_t const back = smaller<std::size_t>(any_scale(distance) + 1, out.size());
      for (uint32_t n = any_scale(repeat); n > 0; --n) out.push_back(out[out.size() - back]);
    }
    out.resize(size);
    return out;
  }

  /// A sound block with forms that the library never writes: copies of one byte, far offsets and padded lengths.
  bytes unusual_block(uint32_t size) {
    bytes out(varint_size(size));
    put_varint(view_of(out), 0, size);
    auto const put = [&](uint32_t tag, uint32_t number, uint32_t number_bytes) {
      out.push_back(static_cast<uint8_t>(tag));
      for (uint32_t i = 0; i < number_bytes; ++i) out.push_back(static_cast<uint8_t>(number >> 8 * i));
    };
    for (uint32_t done = 0, length = 0; done < size; done += length) {
      bool const is_literal = done == 0 || below(3) == 0;
      length = smaller(any_scale(is_literal && below(50) == 0 ? 13 : 6) + 1, size - done);
      uint32_t const width = length > 256 ? 2 + below(3) : 1 + below(4);
      if (is_literal) put((59 + width) << 2, length - 1, width);
      for (uint32_t i = 0; is_literal && i < length; ++i) out.push_back(static_cast<uint8_t>(random()));
      if (!is_literal) put((length - 1) << 2 | 3, smaller(any_scale(18) + 1, done), 4);
    }
    return out;
  }
};

bytes compressed(codec kind, bytes const& plain) {
  bytes out(max_compressed_size(std::ssize(plain)));
  out.resize(compress(kind, view_of(plain), view_of(out)));
  return out;
}

struct block {
  codec kind;
  bytes in;
  int64_t room;
};

/// Each input and output is an allocation of its own, so a sanitizer sees any access outside it.
template <class Run>
std::vector<decoded> in_one_batch(std::vector<block> const& blocks, Run const& run) {
  test_memory space;
  context ctx{space};
  table storage;
  std::vector<codec_job> jobs;
  jobs.reserve(blocks.size());
  for (block const& each : blocks) {
    jobs.push_back({each.kind, storage.keep(space.upload(each.in)), storage.keep(space.zeros<uint8_t>(each.room))});
  }
  std::vector<decoded> results;
  for (int64_t const size : run(ctx, jobs)) {
    span<uint8_t> const out = jobs[results.size()].out;
    results.emplace_back();
    if (size != codec_failed) results.back() = space.download(out.first(size));
  }
  return results;
}

/// Returns how many the library refused.
int64_t require_as_the_library(std::vector<block> const& blocks) {
  std::vector<decoded> const of_batch = in_one_batch(blocks, decompress_all);
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    CAPTURE(i);
    decoded const expected = by_the_library(view_of(blocks[i].in), blocks[i].room);
    REQUIRE(((side_is_device ? of_batch[i] : by_our_decoder(view_of(blocks[i].in), blocks[i].room)) == expected));
  }
  return std::ranges::count(of_batch, false, &decoded::has_value);
}

TEST_CASE("Snappy blocks decode as the library decodes them", "[snappy]") {
  maker make;
  std::vector<block> blocks;
  for (int i = 0; i < 200; ++i) {
    uint32_t const size = i < 4 ? i : make.any_scale(18);
    blocks.push_back({codec::snappy, i % 4 == 3 ? make.unusual_block(size) : compressed(codec::snappy, make.text(size)),
                      size + make.below(2)});
  }
  for (uint32_t const size : {2'047, 2'048, 2'049, 100'000}) {
    blocks.push_back({codec::snappy, compressed(codec::snappy, bytes(size)), size});
  }
  auto const refused = require_as_the_library(blocks);
  REQUIRE(refused == 0);
}

TEST_CASE("a damaged Snappy block is refused wherever the library refuses it", "[snappy]") {
  maker make;
  std::vector<block> blocks;
  for (int i = 0; i < 1'500; ++i) {
    uint32_t const size = make.any_scale(14) + 1;
    bytes in = i % 3 == 0 ? make.unusual_block(size) : compressed(codec::snappy, make.text(size));
    if (i % 5 == 0) in.resize(make.below(in.size() + 3));
    if (i % 5 > 1) in[make.below(in.size())] ^= static_cast<uint8_t>(1U << make.below(8));
    blocks.push_back({codec::snappy, in, size - (i % 5 == 1 ? 1 : 0)});
  }
  int64_t const refused = require_as_the_library(blocks);
  REQUIRE((refused > 700 && refused < 1'400));
}

TEST_CASE("a batch of many codecs, larger than the staging memory, comes back in order", "[batches]") {
  require_side();
  maker make;
  bytes const pattern = make.text(50'000);
  std::vector<block> plain;
  for (int i = 0; i < (side_is_device ? 90 : 9); ++i) {
    bytes text(side_is_device && i == 40 ? 10 << 20 : make.below(side_is_device ? 2 << 20 : 9'000));
    for (std::size_t at = 0; at < text.size(); ++at) text[at] = pattern[(at + i) % pattern.size()];
    plain.push_back({codec::zstd, text, max_compressed_size(std::ssize(text))});
  }
  std::vector<block> packed;
  for (decoded const& each : in_one_batch(plain, compress_all)) {
    bytes const& text = plain[packed.size()].in;
    bool const is_snappy = packed.size() % 3 == 0;
    packed.push_back({is_snappy ? codec::snappy : codec::zstd,
                      is_snappy ? compressed(codec::snappy, text) : each.value_or(bytes{}), std::ssize(text)});
  }
  std::vector<decoded> const again = in_one_batch(packed, decompress_all);
  for (std::size_t i = 0; i < plain.size(); ++i) REQUIRE((again.at(i) == plain[i].in));
}

}  // namespace
}  // namespace formats::inline SIDE
