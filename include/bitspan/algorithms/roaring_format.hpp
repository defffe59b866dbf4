// SPDX-License-Identifier: Apache-2.0
//
// The layout of a serialised 32-bit Roaring bitmap (github.com/RoaringBitmap/RoaringFormatSpec). A header lists its
// containers. Each holds the members whose upper 16 bits are its key, as an array, a bitset or runs.
#pragma once

#include "../access/cut.hpp"
#include "../views/offsets.hpp"

BITSPAN_BEGIN_NAMESPACE

/// What is wrong with the bytes of a Roaring bitmap. Of several faults, a call reports the last in this list.
enum class roaring_error : int { none, bad_container, extra_bytes, bad_keys, bad_offset, bad_header, cut_short };

BITSPAN_HOST_DEVICE constexpr char const* describe(roaring_error error) {
  switch (error) {
    case roaring_error::none: return "the Roaring bitmap is sound";
    case roaring_error::bad_container: return "a Roaring container is out of order, or has another size than it states";
    case roaring_error::extra_bytes: return "more bytes follow the Roaring bitmap";
    case roaring_error::bad_keys: return "the keys of the Roaring bitmap do not ascend";
    case roaring_error::bad_offset: return "a Roaring container is not at its stated offset";
    case roaring_error::bad_header: return "the bytes do not begin as a portable Roaring bitmap does";
    default: return "the Roaring bitmap is cut short";
  }
}

namespace detail {

/// The little-endian number in the `Size` bytes from `at` on, or 0 if they are not all there. Headers are read in no
/// other way.
template <int Size>
BITSPAN_HOST_DEVICE int64_t number_at(span<uint8_t const> bytes, int64_t at) {
  if (at > bytes.ssize() - Size) return 0;
  if constexpr (Size == 1) {
    return bytes[at];
  } else {
    auto const own = bytes.subspan(at, Size);
    return detail::number_at<Size / 2>(own, 0) | detail::number_at<Size / 2>(own, Size / 2) << 4 * Size;
  }
}

struct roaring_container {
  enum class kind : uint8_t { array, bitset, runs };
  static constexpr int positions = 1 << 16;
  kind is;
  int members;
  int entries;  // The members of an array, or the runs.
  int64_t at;   // Where its bytes begin in the bitmap's.

  BITSPAN_HOST_DEVICE int64_t end() const {
    return at + (is == kind::bitset ? positions / 8 : is == kind::runs ? 2 + 4 * entries : 2 * entries);
  }

  /// These take the container's own bytes, which hold all its entries.
  BITSPAN_HOST_DEVICE static int member(span<uint8_t const> own, int64_t i) { return own[2 * i] | own[2 * i + 1] << 8; }
  BITSPAN_HOST_DEVICE static position_range run(span<uint8_t const> own, int64_t i) {
    return {member(own, 2 * i + 1), member(own, 2 * i + 1) + member(own, 2 * i + 2) + 1};
  }
};

class roaring_bitmap {
 public:
  /// An empty one.
  constexpr roaring_bitmap() = default;

  /// The bitmap at the start of `bytes`.
  BITSPAN_HOST_DEVICE explicit roaring_bitmap(span<uint8_t const> bytes) : bytes_{bytes} {
    int64_t const cookie = number_at<4>(bytes, 0);
    has_runs_ = (cookie & 0xFFFF) == 12347;
    int64_t const count = has_runs_ ? (cookie >> 16) + 1 : number_at<4>(bytes, 4);
    has_offsets_ = !has_runs_ || count >= 4;
    keys_at_ = has_runs_ ? 4 + num_bitmask_words<uint8_t>(count) : 8;
    containers_at_ = keys_at_ + (has_offsets_ ? 8 : 4) * count;
    if (bytes.size() >= 4 && ((!has_runs_ && cookie != 12346) || count > 1 << 16)) {
      error_ = roaring_error::bad_header;
    } else if (containers_at_ > bytes.ssize()) {
      error_ = roaring_error::cut_short;
    } else {
      count_ = count;
    }
  }

  /// Of the header alone. With one, it has no containers.
  BITSPAN_HOST_DEVICE roaring_error error() const { return error_; }
  BITSPAN_HOST_DEVICE int64_t containers() const { return count_; }
  /// The number of its bytes, by the header.
  BITSPAN_HOST_DEVICE int64_t end() const { return start_of(count_); }

  /// Which container has a key, if the keys ascend. It is no further from either end than the key is from that end's.
  BITSPAN_HOST_DEVICE maybe_index find(int64_t key) const {
    if (count_ == 0) return {};
    int64_t const first = detail::clamp<int64_t>(count_ - 1 - (key_of(count_ - 1) - key), 0, count_);
    int64_t const last = detail::clamp(key - key_of(0), first, count_);
    int64_t const i = detail::partition_point(first, last, [&](int64_t k) { return key_of(k) < key; });
    return i < count_ && key_of(i) == key ? maybe_index{i} : maybe_index{};
  }

  BITSPAN_HOST_DEVICE roaring_container container(int64_t i) const {
    if (has_offsets_) return container_at(i, number_at<4>(bytes_, keys_at_ + 4 * (count_ + i)));
    roaring_container last = container_at(0, containers_at_);
    for (int64_t k = 1; k <= i; ++k) last = container_at(k, last.end());
    return last;
  }

  /// None if they are not all there.
  BITSPAN_HOST_DEVICE span<uint8_t const> bytes_of(roaring_container which) const {
    return which.end() <= bytes_.ssize() ? bytes_.slice(which.at, which.end()) : span<uint8_t const>{};
  }

  /// Whether container `i` follows the one before it, in its key and in its place.
  BITSPAN_HOST_DEVICE roaring_error check(int64_t i) const {
    if (container(i).at != start_of(i)) return roaring_error::bad_offset;
    return i > 0 && key_of(i) <= key_of(i - 1) ? roaring_error::bad_keys : roaring_error::none;
  }

 private:
  BITSPAN_HOST_DEVICE int64_t key_of(int64_t i) const { return number_at<2>(bytes_, keys_at_ + 4 * i); }
  BITSPAN_HOST_DEVICE int64_t start_of(int64_t i) const { return i == 0 ? containers_at_ : container(i - 1).end(); }

  BITSPAN_HOST_DEVICE roaring_container container_at(int64_t i, int64_t at) const {
    using kind = roaring_container::kind;
    auto const members = static_cast<int>(number_at<2>(bytes_, keys_at_ + 4 * i + 2)) + 1;
    if (has_runs_ && (number_at<1>(bytes_, 4 + i / 8) >> i % 8 & 1) != 0)
      return {kind::runs, members, static_cast<int>(number_at<2>(bytes_, at)), at};
    return {members <= 4096 ? kind::array : kind::bitset, members, members, at};
  }

  span<uint8_t const> bytes_;
  int64_t count_ = 0;
  int64_t keys_at_ = 0;
  int64_t containers_at_ = 0;
  bool has_runs_ = false;
  bool has_offsets_ = false;
  roaring_error error_ = roaring_error::none;
};

}  // namespace detail
BITSPAN_END_NAMESPACE
