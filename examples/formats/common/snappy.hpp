// SPDX-License-Identifier: Apache-2.0
//
// Decoding one block of Snappy (github.com/google/snappy, format_description.txt) by a group, with every offset and
// length checked. A block is its decoded size and then elements: literal bytes, or a copy of earlier output.
//
// Both are chains. Only an element tells where the next one begins, and a copy may repeat bytes that are copies too.
// So the group gives each position of a window a link, and doubles the length of all links until they lead out of the
// window. That takes eleven rounds at most, whatever the bytes are.
#pragma once

#include "common/codec.hpp"
#include "common/copy_bytes.hpp"

namespace formats {

struct snappy_element {
  uint32_t data;  // Where its header ends.
  uint32_t size;  // Of its output, above zero.
  uint32_t offset;
  bool is_literal;

  /// At any position. Bytes past the end of `in` count as zeros, so that `end()` is past it too.
  BITSPAN_HOST_DEVICE snappy_element(bytes_view in, uint32_t at) {
    uint32_t const kind = in[at] % 4;
    uint32_t const code = in[at] / 4;
    is_literal = kind == 0;
    data = at + 1 + (is_literal ? larger(code, 59) - 59 : kind + kind / 3);
    uint32_t number = 0;
    for (uint32_t i = smaller(data, static_cast<uint32_t>(in.size())) - 1; i > at; --i) number = number << 8 | in[i];
    offset = kind == 1 ? code / 8 << 8 | number : number;
    size = kind == 1 ? code % 8 + 4 : (is_literal && code >= 60 ? smaller(number, 1U << 31) : code) + 1;
  }

  BITSPAN_HOST_DEVICE uint32_t end() const { return data + (is_literal ? size : 0); }

  /// The `end()` of the element at a position. Only a long literal's takes more than its first byte.
  BITSPAN_HOST_DEVICE static uint32_t end_at(bytes_view in, uint32_t at) {
    uint32_t const kind = in[at] % 4;
    uint32_t const code = in[at] / 4;
    return kind == 0 && code >= 60 ? snappy_element{in, at}.end() : at + 1 + (kind == 0 ? code + 1 : kind + kind / 3);
  }
};

/// The shared memory of one group. It need not be initialised.
class snappy_decoder {
 public:
  /// Returns the bytes written, or `codec_failed` if the input is damaged or `out` is too short.
  template <class Group>
  BITSPAN_HOST_DEVICE int64_t decode(Group group, bytes_view block, span<uint8_t> out) {
    byte_cursor header{block};
    auto const stated = header.varint<uint64_t>();
    if (header.failed() || header.position() > 5 || stated > out.size()) return codec_failed;
    if (larger(block.ssize(), out.ssize()) > largest_block) return codec_failed;
    out = out.first(stated);
    int64_t written = 0;
    for (bytes_view in = header.rest(); !in.empty();) {
      int const count = list_elements(group, in);
      snappy_element const last{in, span{starts_}[count - 1]};
      int const short_ones = count - (last.is_literal && last.size >= window ? 1 : 0);
      if (last.end() > in.size() || !place_elements(group, in, short_ones, written)) return codec_failed;
      int32_t const size = span{places_}[short_ones];
      int64_t const long_literal = short_ones < count ? last.size : 0;
      if (size + long_literal > out.ssize() - written) return codec_failed;
      for (int32_t done = 0; done < size; done += window) {
        write_window(group, in, short_ones, done, out.first(written + smaller(done + window, size)), written);
      }
      copy_bytes(group, in.subspan(last.data, long_literal), out.subspan(written + size, long_literal));
      group.sync();
      written += size + long_literal;
      in = in.subspan(last.end());
    }
    return written == out.ssize() ? written : codec_failed;
  }

 private:
  /// A link below this is a position of the window.
  static constexpr int window = 2048;
  static constexpr int most_elements = window / 2;
  /// A lane takes this many neighbours, in one access.
  static constexpr int batch = 8;
  struct alignas(2 * batch) some_links {
    std::uint16_t to[batch];
  };
  using links = span<some_links>;

  BITSPAN_HOST_DEVICE links links_of(int round, int size) {
    return links{span{links_}[round % 2]}.first((size + batch - 1) / batch);
  }

  /// Where a link leads after one more step.
  BITSPAN_HOST_DEVICE static std::uint16_t follow(links all, std::uint16_t link) {
    return link < window ? view_as<std::uint16_t>(all)[link] : link;
  }

  /// Makes each link lead as far as `Steps` more did. Returns whether any of this lane's still leads into the window.
  template <int Steps, class Group>
  BITSPAN_HOST_DEVICE static bool lengthen(Group group, links from, links to) {
    unsigned nearest = window;
    for (int i = group.rank(); i < from.ssize(); i += group.size()) {
      some_links own = from[i];
      for (int step = 0; step < Steps; ++step) {
        for (std::uint16_t& link : own.to) link = follow(from, link);
      }
      for (std::uint16_t const link : own.to) nearest = smaller(nearest, link);
      to[i] = own;
    }
    group.sync();
    return nearest < window;
  }

  /// Finds the elements that begin in the first window of `in`, and returns how many there are. After round `r` a link
  /// skips 2^r elements, so the first 2^r of them lead to the next 2^r.
  template <class Group>
  BITSPAN_HOST_DEVICE int list_elements(Group group, bytes_view in) {
    auto const size = static_cast<int>(smaller(in.ssize(), window));
    span const starts{starts_};
    group.for_each(links_of(0, size).ssize(), [&](int64_t lane) {
      some_links own;
      for (int k = 0; k < batch; ++k) {
        uint32_t const end = snappy_element::end_at(in, smaller(static_cast<int>(lane) * batch + k, size - 1));
        own.to[k] = static_cast<std::uint16_t>(end < static_cast<uint32_t>(size) ? end : window);
      }
      links_of(0, size)[lane] = own;
      if (lane == 0) starts[0] = 0;
    });
    int known = 1;
    for (int round = 0; follow(links_of(round, size), 0) < window; ++round, known *= 2) {
      links const next = links_of(round, size);
      for (int i = group.rank(); i < known; i += group.size()) starts[known + i] = follow(next, starts[i]);
      lengthen<1>(group, next, links_of(round + 1, size));
    }
    return static_cast<int>(group.sum(known, [&](int64_t i) { return starts[i] < window; }));
  }

  /// Notes where each element's output begins and comes from. Returns whether every copy stays in the output.
  template <class Group>
  BITSPAN_HOST_DEVICE bool place_elements(Group group, bytes_view in, int count, int64_t written) {
    int const share = count / group.size() + 1;
    int const first = smaller(group.rank() * share, count);
    int const end = smaller(first + share, count);
    span const places{places_};
    span const sources{sources_};
    int32_t sum = 0;
    int64_t reach = 0;  // How far the lane's copies go back, from the start of its output.
    for (int i = first; i < end; ++i) {
      snappy_element const one{in, span{starts_}[i]};
      if (!one.is_literal) reach = larger(reach, one.offset == 0 ? unlimited : int64_t{one.offset} - sum);
      sources[i] = static_cast<int32_t>(one.is_literal ? 0 - one.data : one.offset);
      places[i + 1] = sum += static_cast<int32_t>(one.size);
    }
    int32_t const before = group.inclusive_scan(sum) - sum;
    for (int i = first; i < end; ++i) places[i + 1] += before;
    if (group.rank() == 0) places[0] = 0;
    group.sync();
    return !group.any_lane(reach > written + before);
  }

  /// Writes the listed elements' output from `done` on, up to the end of `out`. Their output began at `written`.
  /// A byte that is known has the link `window` plus its value. Any other has a link to the byte that it repeats.
  template <class Group>
  BITSPAN_HOST_DEVICE void write_window(Group group, bytes_view in, int count, int32_t done, span<uint8_t> out,
                                        int64_t written) {
    auto const to = out.subspan(written + done);
    auto const size = static_cast<int>(to.size());
    auto const places = span{places_}.first(count + 1);
    bool has_links = false;
    group.for_each(links_of(0, size).ssize(), [&](int64_t lane) {
      int const first = static_cast<int>(lane) * batch;
      int element = 0;
      for (int step = most_elements / 2; step > 0; step /= 2) {
        element += places[smaller(element + step, count)] <= done + first ? step : 0;
      }
      int repeated[batch];
      uint8_t loaded[batch];
      for (int k = 0; k < batch; ++k) {
        int const i = smaller(first + k, size - 1);
        element += done + i >= places[element + 1] ? 1 : 0;
        int32_t const source = span{sources_}[element];
        repeated[k] = source > 0 ? i - source : -1;
        // Choosing an address, and not a branch, lets the loads overlap.
        bool const is_earlier = source > i;
        int const of_literal = source < 0 ? done + i - places[element] - source : 0;
        loaded[k] = (is_earlier ? bytes_view{out} : in)[is_earlier ? written + done + repeated[k] : of_literal];
      }
      some_links own;
      for (int k = 0; k < batch; ++k) {
        own.to[k] = static_cast<std::uint16_t>(repeated[k] >= 0 ? repeated[k] : window + loaded[k]);
        has_links |= repeated[k] >= 0;
      }
      links_of(0, size)[lane] = own;
    });
    int round = 0;
    for (; group.any_lane(has_links); ++round)
      has_links = lengthen<3>(group, links_of(round, size), links_of(round + 1, size));
    auto const bytes = view_as<std::uint16_t>(links_of(round, size));
    for (int first = group.rank(); first < size; first += batch * group.size()) {
      uint8_t known[batch];
      for (int k = 0; k < batch; ++k)
        known[k] = static_cast<uint8_t>(bytes[smaller(first + k * group.size(), size - 1)]);
      for (int k = 0; k < batch; ++k) {
        if (first + k * group.size() < size) to[first + k * group.size()] = known[k];
      }
    }
    group.sync();
  }

  some_links links_[2][window / batch];
  std::uint16_t starts_[most_elements];  // In the input.
  int32_t places_[most_elements + 1];    // In the output.
  int32_t sources_[most_elements];       // A copy's offset, or minus the position of a literal's bytes.
};

}  // namespace formats
