// SPDX-License-Identifier: Apache-2.0
//
// Putting the bits of one mask at the positions that another selects.
#pragma once

#include "../engines/ranked.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

/// `expand_bits` in a time that grows with the mask's set bits, or with its clear ones if those are fewer.
BITSPAN_HOST_DEVICE inline uint32_t expand_skewed(uint32_t word, uint32_t mask) {
  bool const sets_few = bitspan::popcount(mask) <= 16;
  uint32_t spread = 0;
  for (uint32_t odd = sets_few ? mask : ~mask; odd != 0; odd &= odd - 1) {
    uint32_t const lowest = odd & (0 - odd);
    spread += (word & 1U) * lowest;
    word = sets_few ? word >> 1 : word + (word & (0 - lowest));  // The sum moves the bits from `lowest` on up by one.
  }
  return sets_few ? spread : word;
}

/// Its tiles are those of `out`, so each has one writer.
template <class Source, class Values, class Word>
struct expand_bits_job : ranked_scan<Source> {
  using unit = stl::conditional_t<reads_values<Source>, uint64_t, vector<4>>;
  static constexpr int step_items = reads_values<Source> ? ranked_scan<Source>::step_items : 32;
  static constexpr int most_items = reads_values<Source> ? ranked_scan<Source>::most_items : 128;
  static constexpr int stage_words = 8 * most_items;
  static constexpr int least_items = step_items;
  static constexpr int waves = 1;
  Values values;
  bit_span<Word> out;

  template <class Group>
  BITSPAN_HOST_DEVICE int64_t whole(Group group, int64_t) const {
    using Access = typename Group::access;
    return this->template each_ranked_word<uint64_t>(group, [&](int64_t start, uint64_t selected, int64_t rank) {
      detail::store_tile<Access>(out, start, expand_bits(detail::read<uint64_t, Access>(values, rank), selected));
    });
  }

  template <class Warp>
  BITSPAN_HOST_DEVICE int64_t emit(Warp warp, scan_part part, stage shared) const {
    using Access = typename Warp::access;
    stage const words = this->words_of(part, shared);
    int64_t first_rank = part.before;
    detail::each_step<unit>(warp, words, [&](ranked_step<unit> const& step) {
      auto const taken = take<Access>(step.unit, first_rank + step.offset);
      unit const spread =
          detail::is_skewed(warp, step.unit)
              ? detail::each_word32([](uint32_t word, uint32_t by) { return expand_skewed(word, by); }, taken,
                                    step.unit)
              : detail::each_word32([](uint32_t word, uint32_t by) { return expand_bits(word, by); }, taken, step.unit);
      if (int const at = step.at + warp.rank() * width<unit>; at < 32 * words.ssize())
        detail::store_tile<Access>(out, this->tiles.start(part.first) + at, spread);
      first_rank += step.total;
    });
    return part.after;
  }

  /// For each 32 bits of the unit, the 32 values from their rank on. Two loads of words for each take a GPU less
  /// arithmetic than shifting one vector.
  template <class Access>
  BITSPAN_HOST_DEVICE unit take(unit selected, int64_t rank) const {
    int at = 0;
    auto const each_rank = [&](auto const& load) {
      return detail::each_word32(
          [&](uint32_t mask) {
            at += bitspan::popcount(mask);
            return load(at - bitspan::popcount(mask));
          },
          selected);
    };
    if constexpr (is_view<Values>) {
      if (!values.is_absent() && detail::is_inner<uint64_t, Access>(values, rank, width<unit>)) {
        int const lead = at = detail::phase(values, rank, 32);
        return each_rank([&](int bit) {
          auto const word = [&](int i) {
            return detail::load_aligned<uint32_t, Access>(values, rank - lead, word_index(bit) + i);
          };
          return bitspan::funnel_shift(word(0), word(1), intra_word_index(bit));
        });
      }
    }
    return each_rank([&](int bit) { return detail::read<uint32_t, Access>(values, rank + bit); });
  }
};

BITSPAN_CALLS_EITHER_SIDE
template <class On, class Source, class Values, class Word>
BITSPAN_HOST_DEVICE auto expand_mask(On const& on, Source const& mask, Values const& values, bit_span<Word> out) {
  expand_bits_job<Source, Values, Word> const job{{mask, detail::bit_address(out)}, values, out};
  return on.scan(job.tiles.count(), job);
}

}  // namespace detail
BITSPAN_END_NAMESPACE
