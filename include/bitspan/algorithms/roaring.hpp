// SPDX-License-Identifier: Apache-2.0
//
// A window of a serialised Roaring bitmap as a mask. The bytes are not trusted.
#pragma once

#include "../engines/arguments.hpp"
#include "../engines/ranges.hpp"
#include "roaring_format.hpp"

BITSPAN_BEGIN_NAMESPACE

#ifndef __CUDACC_RTC__
/// Thrown for damaged bytes, where `std::invalid_argument` is for a caller's mistake.
struct damaged_roaring : std::runtime_error {
  roaring_error error;
  explicit damaged_roaring(roaring_error found)
      : runtime_error{std::string{"bitspan: "} + describe(found)}, error{found} {}
};
#endif

namespace detail {

struct worse_error {
  BITSPAN_HOST_DEVICE roaring_error operator()(roaring_error a, roaring_error b) const { return detail::max(a, b); }
};

/// The 64-bit format is a count of buckets, each of which is the upper 32 bits of its members and a 32-bit bitmap of
/// the rest. Every lane walks through the buckets, and a warp writes the 65,536 positions of a key.
template <class Word>
struct roaring_job {
  static constexpr int64_t positions = roaring_container::positions;
  static constexpr int resident_blocks = 4;
  span<uint8_t const> bytes;
  bool has_buckets;
  bit_span<Word> out;
  int64_t first;

  template <class Lanes>
  BITSPAN_FLATTEN BITSPAN_HOST_DEVICE roaring_error operator()(Lanes lanes) const {
    int64_t const prefix = has_buckets ? 4 : 0;
    if (has_buckets && number_at<4>(bytes, 4) != 0) return roaring_error::bad_header;
    int64_t buckets = has_buckets ? number_at<4>(bytes, 0) : 1;
    int64_t const first_key = first / positions;
    int64_t const end_key = out.empty() ? first_key : (first + out.size() - 1) / positions + 1;
    auto error = roaring_error::none;
    int64_t at = 2 * prefix;
    for (int64_t last_high = -1; buckets >= 0; --buckets) {  // The last turn clears what follows the buckets.
      if (at + (buckets > 0 ? prefix : 0) > bytes.ssize()) return roaring_error::cut_short;
      int64_t const high = buckets == 0 ? int64_t{1} << 32 : has_buckets ? number_at<4>(bytes, at) : 0;
      auto const bitmap = buckets == 0 ? roaring_bitmap{} : roaring_bitmap{bytes.subspan(at + prefix)};
      if (bitmap.error() != roaring_error::none) return bitmap.error();
      if (high <= last_high) return detail::max(error, roaring_error::bad_keys);
      lanes.each(bitmap.containers(), [&](int64_t i) { error = detail::max(error, bitmap.check(i)); });
      int64_t const begin = detail::max((last_high + 1) << 16, first_key);
      lanes.each_by_warp(detail::min((high + 1) << 16, end_key) - begin, [&](auto warp, int64_t i) {
        if (!write(warp, bitmap, bitmap.find(begin + i - (high << 16)), (begin + i) * positions - first))
          error = detail::max(error, roaring_error::bad_container);
      });
      last_high = high;
      at += buckets > 0 ? prefix + bitmap.end() : 0;
    }
    return detail::max(error, at < bytes.ssize() ? roaring_error::extra_bytes : roaring_error::none);
  }

  /// Writes a container, or zeros for none, whose position 0 is `start` of `out`. Says if this lane found it sound.
  template <class Warp>
  BITSPAN_HOST_DEVICE bool write(Warp warp, roaring_bitmap const& bitmap, maybe_index index, int64_t start) const {
    using kind = roaring_container::kind;
    auto const container = index ? bitmap.container(index.value_or(0)) : roaring_container{};
    auto const own = bitmap.bytes_of(container);
    position_range const window{detail::max<int64_t>(start, 0), detail::min(start + positions, out.size())};
    if (container.is == kind::bitset && !own.empty()) {
      bit_span const bits{own};
      int64_t const ones = detail::write_shared</*Counts=*/true>(
          warp, bits.slice(window.begin - start, window.end - start), out, window.begin);
      return (window.size() == positions ? ones : detail::count_bits(warp, bits)) == container.members;
    }
    detail::write_shared(warp, constant{window.size(), false}, out, window.begin);
    if (own.empty()) return !index;
    return container.is == kind::array ? write_array(warp, own, start)
                                       : write_runs(warp, own, start, window) == container.members;
  }

  template <class Warp>
  BITSPAN_HOST_DEVICE bool write_array(Warp warp, span<uint8_t const> own, int64_t start) const {
    int faults = 0;
    warp.lanes().each(static_cast<int>(own.size() / 2), [&, to = out](int i) {
      int const member = roaring_container::member(own, i);
      int64_t const at = start + member;
      faults += i > 0 && roaring_container::member(own, i - 1) >= member;
      if (!Warp::access::is_gpu && detail::is_private(to, {at, at + 1})) {
        bitspan::set_bit_unsafe(to.words(), to.begin_bit() + at);
      } else if (at >= 0 && at < to.size()) {
        detail::store_shared<typename Warp::access>(to, at, 1, 1);
      }
    });
    return faults == 0;
  }

  /// Returns the number of members, or -1 if the runs are out of order or pass the container's end.
  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t write_runs(Warp warp, span<uint8_t const> own, int64_t start,
                                         position_range window) const {
    auto const runs = static_cast<int>(own.size() / 4);
    detail::set_ranges(warp, runs, out, [=](int64_t i) {
      position_range const run = roaring_container::run(own, i);
      return position_range{detail::clamp(start + run.begin, window.begin, window.end),
                            detail::clamp(start + run.end, window.begin, window.end)};
    });
    int64_t members = 0;
    bool is_sound = true;
    warp.lanes().each(runs, [&](int i) {
      position_range const run = roaring_container::run(own, i);
      is_sound &= run.end <= positions && (i == 0 || roaring_container::run(own, i - 1).end <= run.begin);
      members += run.size();
    });
    members = warp.all_reduce(members, plus{});
    return is_sound ? members : -1;
  }
};

BITSPAN_CALLS_EITHER_SIDE
template <class On, class Bytes, class Out>
BITSPAN_HOST_DEVICE auto read_roaring(On const& on, Bytes const& bytes, bool has_buckets, Out& out, int64_t first) {
  static_assert(!is_counted<Out>, "bitspan: from_roaring returns what is wrong with its bytes, and no count");
  auto const from = detail::as_bytes(detail::input_values(on, bytes));
  auto const to = detail::output(on, out);
  require(first >= 0 && first <= no_limit - to.size(), "bitspan: no window of %lld positions begins at %lld", to.size(),
          first);
  detail::require_apart(to, from);
  roaring_job<typename decltype(to)::word_type> const job{from, has_buckets, to, first};
  auto const error = on.fold(32 * (to.size() / job.positions + 2), roaring_error::none, worse_error{}, job);
#if !defined(__CUDA_ARCH__) && !defined(__CUDACC_RTC__)
  if constexpr (host_sees<decltype(error)>) {
    if (error != roaring_error::none) throw damaged_roaring{error};
  }
#endif
  return error;
}

}  // namespace detail

/// `out[i]` becomes whether `first + i` is in the set. `bytes` are exactly one bitmap in the portable 32-bit format.
/// For damaged bytes, a call that returns to host code throws `damaged_roaring`, and any other reports the error.
template <class On, class Bytes, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto from_roaring(On const& on, Bytes const& bytes, Out&& out, int64_t first = 0) {
  return detail::read_roaring(on, bytes, /*has_buckets=*/false, out, first);
}

/// The same for the portable 64-bit format.
template <class On, class Bytes, class Out, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto from_roaring64(On const& on, Bytes const& bytes, Out&& out, int64_t first = 0) {
  return detail::read_roaring(on, bytes, /*has_buckets=*/true, out, first);
}

BITSPAN_END_NAMESPACE
