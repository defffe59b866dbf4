// SPDX-License-Identifier: Apache-2.0
//
// Calls on many pieces or segments.
#include <numeric>

#include "data.cuh"

namespace bench {

using view = bit_span<uint32_t const>;

/// Cuts each turn's mask into pieces of `size(j)` bits, the j-th with its start moved on by `j % 64`.
template <class Size>
std::vector<std::vector<view>> cut(masks const& in, int pieces, Size const& size) {
  std::vector<std::vector<view>> lists(turns);
  for (int turn = 0; turn < turns; ++turn) {
    for (int64_t j = 0, at = 0; j < pieces; at += size(j++)) {
      lists[turn].emplace_back(in.words(turn) + at / 32, j % 64, j % 64 + size(j));
    }
  }
  return lists;
}

void concatenation(harness const& timer, int64_t n, std::string const& name,
                   std::vector<std::vector<view>> const& lists, bool from_device) {
  bitspan::device const gpu{timer.stream()};
  std::vector<array<view>> const on_gpu(lists.begin(), lists.end());
  std::vector<int64_t> starts{0};
  for (view const piece : lists[0]) starts.push_back(starts.back() + piece.size());
  masks const destination{starts.back(), 1, 1};
  auto const out = destination.view(0, 0);
  array const starts_on_gpu{starts};
  auto const joined = [pieces = on_gpu[0].view(), at = starts_on_gpu.view()] __device__(int64_t i) {
    int64_t const piece = bitspan::find_segment(at, i).value();
    return bit(pieces[piece], i - at[piece]);
  };
  int64_t count = 0;
  job work{name, n / 8, n / 8,
           [&](int turn) {
             return count = from_device ? bitspan::concatenate(gpu, on_gpu[turn].view(), counted(out))
                                        : bitspan::concatenate(gpu, lists[turn], counted(out));
           },
           [&] { return wrong_bits(out, joined, count); }};
  if (lists[0].size() == 64) {
    work.baseline = [&](int turn) {
      std::vector<baseline::mask> plain;
      for (view const piece : lists[turn]) plain.push_back({piece.words(), piece.begin_bit()});
      return baseline::concatenate(gpu.stream(), plain, lists[0][0].size(), out.words());
    };
  }
  timer.run(n, work);
}

void counts_of_masks(harness const& timer, int64_t n, std::vector<std::vector<view>> const& lists) {
  bitspan::device const gpu{timer.stream()};
  std::vector<array<view>> const on_gpu(lists.begin(), lists.end());
  array<int64_t> const counts{on_gpu[0].view().ssize()};
  auto const is_wrong = [all = on_gpu[0].view(), out = counts.view()] __device__(int64_t j) {
    int64_t count = 0;
    for (int64_t i = 0; i < all[j].size(); ++i) count += bit(all[j], i);
    return count != out[j];
  };
  auto const errors = [&] { return tally(counts.view().ssize(), is_wrong); };
  timer.run(n, {"count_each_1000", n / 8, 0, [&](int turn) { bitspan::count_each(gpu, lists[turn], counts.view()); },
                errors});
  timer.run(n, {"count_each_1000/device_list", n / 8, 0,
                [&](int turn) { bitspan::count_each(gpu, on_gpu[turn].view(), counts.view()); }, errors});
}

void segment_counts(harness const& timer, masks const& in, std::string const& name, array<int32_t> const& all) {
  bitspan::device const gpu{timer.stream()};
  auto const offsets = all.view();
  int64_t const n = in.view(0).size();
  int64_t const segments = offsets.ssize() - 1;
  array<int32_t> const counts{segments};
  job work{"segmented_count_" + name, n / 8 + 4 * segments, 4 * segments,
           [&](int turn) { bitspan::segmented_count(gpu, in.view(turn), offsets, counts.view()); },
           [&] { return wrong_counts(in.view(0), offsets, counts.view()); }};
  if (name == "short" || name == "long") {  // CUB gives a segment one block, so a huge one takes it seconds.
    work.baseline = [&](int turn) {
      baseline::segmented_count(gpu.stream(), in.plain(turn), offsets.data(), counts.view().data(), segments);
    };
  }
  timer.run(n, work);
}

void spreading(harness const& timer, masks const& in, array<int32_t> const& all) {
  bitspan::device const gpu{timer.stream()};
  auto const offsets = all.view();
  int64_t const n = in.view(0).size();
  masks const destination{n, 1, 1};
  auto const parent = [&](int turn) { return in.view(turn).slice(0, offsets.ssize() - 1); };
  auto const inherited = [offsets, bits = parent(0)]
      __device__(int64_t i) { return bit(bits, bitspan::find_segment(offsets, i).value()); };
  timer.run(n, {"spread_short", 4 * offsets.ssize(), n / 8,
                [&](int turn) { bitspan::spread(gpu, parent(turn), offsets, destination.view(0)); },
                [&] { return wrong_bits(destination.view(0), inherited); }});
}

void batches(harness const& timer, int64_t n) {
  masks const in{n};
  auto const ragged = [n](int pieces) {
    return [=](int64_t j) {  // Each pair of pieces has twice the mean size.
      int64_t const first = static_cast<int64_t>(hash(j / 2) % (2 * n / pieces));
      return j % 2 == 0 ? first : 2 * n / pieces - first;
    };
  };
  if (timer.wants("concatenate")) {
    concatenation(timer, n, "concatenate_64", cut(in, 64, [n](int64_t) { return n / 64 - 1; }), false);
    concatenation(timer, n, "concatenate_10000", cut(in, 10'000, ragged(10'000)), false);
    concatenation(timer, n, "concatenate_10000/device_list", cut(in, 10'000, ragged(10'000)), true);
  }
  counts_of_masks(timer, n, cut(in, 1000, ragged(1000)));
  segment_counts(timer, in, "short", ragged_offsets(n, n / 100));
  segment_counts(timer, in, "medium", ragged_offsets(n, n / 3000));
  segment_counts(timer, in, "long", ragged_offsets(n, n / 100'000));
  segment_counts(timer, in, "two", ragged_offsets(n, 2));
  int64_t const tiny = std::min<int64_t>(1'000'000, n / 100);
  segment_counts(timer, in, "skewed", tabulate<int32_t>(tiny + 2, [=] __device__(int64_t i) {
                   return i <= tiny / 2 ? 3 * i : n - 3 * (tiny + 1 - i);
                 }));
  spreading(timer, in, ragged_offsets(n, n / 100));
}

}  // namespace bench
