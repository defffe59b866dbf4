// SPDX-License-Identifier: Apache-2.0
//
// Calls that go once over their masks, for each word type and for a destination at an offset.
#include "data.cuh"

namespace bench {
namespace {

template <class Word>
struct sweep_cases {
  harness const& timer;
  masks const& in;
  masks const& destination;
  std::string suffix;
  int64_t out_begin;

  bitspan::device gpu{timer.stream()};
  bit_span<Word> out = destination.view<Word>(0, out_begin);
  int64_t n = out.size();
  int64_t count = 0;

  /// The baselines take plain words, so they run once.
  void run(job work) const {
    work.name += suffix;
    if (!suffix.empty()) work.baseline = {};
    timer.run(n, work);
  }

  void of_one_mask() {
    auto const first = in.view<Word>(0);
    run({"count", n / 8, 0, [&](int turn) { return count = bitspan::count(gpu, in.view<Word>(turn)); },
         [&] { return count - ones(first); },
         [&](int turn) { return baseline::count(gpu.stream(), in.plain(turn), n); }});
    auto const filled = destination.view<Word>(0, first_bit + out_begin);
    run({"fill", 0, n / 8, [&](int) { bitspan::fill(gpu, filled, true); }, [&] { return n - ones(filled); },
         [&](int) { baseline::fill(gpu.stream(), destination.words(0), n); }});
    auto const same = [=] __device__(int64_t i) { return bit(first, i); };
    run({"copy", n / 8, n / 8, [&](int turn) { bitspan::copy(gpu, in.view<Word>(turn), out); },
         [&] { return wrong_bits(out, same); },
         [&](int turn) { baseline::copy(gpu.stream(), in.plain(turn), destination.words(0), n); }});
  }

  void of_several_masks(int inputs) {
    auto const begin = [](int k) { return first_bit + 29 * k; };
    std::vector<bit_span<Word const>> lists[turns];
    std::vector<baseline::mask> plain[turns];
    for (int turn = 0; turn < turns; ++turn) {
      for (int k = 0; k < inputs; ++k) {
        lists[turn].push_back(in.view<Word>(inputs * turn + k, begin(k)));
        plain[turn].push_back(in.plain(inputs * turn + k, begin(k)));
      }
    }
    array const on_gpu{lists[0]};
    auto const all = [list = on_gpu.view()] __device__(int64_t i) {
      bool is_set = true;
      for (auto const bits : list) is_set &= bit(bits, i);
      return is_set;
    };
    auto const ours = [&](int turn) {
      auto const& list = lists[turn];
      return count = inputs == 2 ? bitspan::transform(gpu, counted(out), bitspan::bit_and{}, list[0], list[1])
                                 : bitspan::transform(gpu, counted(out), bitspan::bit_and{}, list);
    };
    run({"and" + std::to_string(inputs) + "_count", inputs * n / 8, n / 8, ours,
         [&] { return wrong_bits(out, all, count); },
         [&](int turn) { return baseline::and_count(gpu.stream(), plain[turn], destination.words(0), n); }});
  }

  void of_values(span<int32_t> values) {
    auto const positive = [=] __device__(int64_t i) { return values[i] > 0; };
    run({"pack_if_int32", 4 * n, n / 8, [&](int) { return count = bitspan::pack_if(gpu, counted(out), positive); },
         [&] { return wrong_bits(out, positive, count); },
         [&](int) { return baseline::pack_positive(gpu.stream(), values.data(), destination.words(0), n); }});
  }

  void of_bools(span<uint8_t> all) {
    auto const bools = all.subspan(sizeof(Word) == 1, n);
    auto const is_true = [=] __device__(int64_t i) { return bools[i] != 0; };
    run({"pack_bools", n, n / 8, [&](int) { return count = bitspan::pack(gpu, bools, counted(out)); },
         [&] { return wrong_bits(out, is_true, count); },
         [&](int) { return baseline::pack(gpu.stream(), bools.data(), destination.words(0), n); }});
    run({"unpack_bools", n / 8, n, [&](int turn) { bitspan::unpack(gpu, in.view<Word>(turn), bools); },
         [&] { return wrong_bits(in.view<Word>(0), is_true); },
         [&](int turn) { baseline::unpack(gpu.stream(), in.plain(turn), bools.data(), n); }});
  }
};

}  // namespace

void searches(harness const& timer, masks const& in, masks const& destination) {
  bitspan::device const gpu{timer.stream()};
  auto const first = in.view(0);
  int64_t const n = first.size();
  int64_t found = 0;
  auto const search = [&](char const* name, masks const& from, int64_t reads) {
    timer.run(n,
              {name, reads, 0, [&](int turn) { return found = bitspan::find_first(gpu, from.view(turn)).value_or(n); },
               [&] { return ones(from.view(0).slice(0, std::min(found + 1, n))) - (found < n); },
               [&](int turn) { return baseline::find_first(gpu.stream(), from.plain(turn), n); }});
  };
  if (timer.wants("find_first_none")) search("find_first_none", masks{n, masks::all_clear}, n / 8);
  search("find_first_early", in, 8);
  timer.run(n, {"new_executor_count", n / 8, 0,
                [&](int turn) { return found = bitspan::count(bitspan::device{timer.stream()}, in.view(turn)); },
                [&] { return found - ones(first); }});
  timer.run(n,
            {"select", n / 8, 0, [&](int turn) { return found = bitspan::select(gpu, in.view(turn), n / 3).value(); },
             [&] { return ones(first.slice(0, found + 1)) - (n / 3 + 1); }});

  span const bytes{reinterpret_cast<uint8_t*>(destination.words(0)), (n + 7) / 8};
  auto const flipped = [=] __device__(int64_t i) { return (bytes[i / 8] >> (7 - i % 8) & 1) != 0; };
  timer.run(n, {"to_msb_first", n / 8, n / 8, [&](int turn) { bitspan::to_msb_first(gpu, in.view(turn), bytes); },
                [&] { return wrong_bits(first, flipped); }});
}

/// 100 counts that do not wait on each of four streams, beside as many empty launches.
void small_calls(harness const& timer, masks const& in) {
  constexpr int64_t calls = 400;
  struct lane {
    std::shared_ptr<CUstream_st> stream = make_stream();
    bitspan::device gpu{stream.get()};
  } const lanes[4];
  array<int64_t> const results{calls};
  auto const counts = results.view();
  auto const bits = in.view(0);
  int64_t const size = bits.size() / calls;
  auto const on_all = [&](auto const& enqueue) {
    for (int64_t i = 0; i < calls; ++i) enqueue(lanes[i % 4].gpu, i);
    return cudaDeviceSynchronize();
  };
  auto const count_one = [&](auto const& gpu, int64_t i) {
    bitspan::count(gpu.async(&counts[i]), bits.slice(i * size, (i + 1) * size));
  };
  auto const launch_one = [](auto const& gpu, int64_t) { baseline::empty_launch(gpu.stream()); };
  auto const result = [=] __device__(int64_t i) { return counts[i]; };
  timer.run(bits.size(), {"small_calls_400", bits.size() / 8, 0, [&](int) { return on_all(count_one); },
                          [&] { return tally(calls, result) - ones(bits.slice(0, calls * size)); },
                          [&](int) { return on_all(launch_one); }});
}

void sweeps(harness const& timer, int64_t n) {
  masks const in{n};
  masks const out{n, 1, 1};
  bool const packs = n <= INT32_MAX && (timer.wants("pack") || timer.wants("unpack"));
  auto const values = random_values(packs ? n : 1);
  auto const bools = tabulate<uint8_t>(packs ? n + 1 : 1, [] __device__(int64_t i) { return hash(i) & 1; });
  auto const run = [&](auto&& cases) {
    cases.of_one_mask();
    cases.of_several_masks(2);
    cases.of_several_masks(8);
    if (!packs) return;
    cases.of_values(values.view());
    cases.of_bools(bools.view());
  };
  run(sweep_cases<uint32_t>{timer, in, out, "", 0});
  run(sweep_cases<uint32_t>{timer, in, out, "/offset", 45});
  run(sweep_cases<uint8_t>{timer, in, out, "/bytes", 0});
  run(sweep_cases<uint64_t>{timer, in, out, "/u64", 0});
  searches(timer, in, out);
  small_calls(timer, in);
}

}  // namespace bench
