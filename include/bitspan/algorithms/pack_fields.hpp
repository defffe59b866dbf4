// SPDX-License-Identifier: Apache-2.0
//
// Integers to packed fields, and back.
#pragma once

#include "../access/fields.hpp"
#include "fill.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace detail {

template <class T>
BITSPAN_HOST_DEVICE constexpr void require_integers() {
  static_assert(stl::is_integral_v<T> && !stl::is_same_v<T const, bool const> && sizeof(T) <= 8,
                "bitspan: packed fields come from and go to integers of up to 64 bits");
}

/// A lane stores a vector of values at a time. Here each value outside the cut's inside is an edge of its own.
template <class Fields, class T>
struct unpack_fields_job {
  static constexpr int count = 16 / sizeof(T);
  static constexpr int batch = 4;
  Fields fields;
  span<T> out;
  cut<1> pieces;

  template <class Lanes>
  BITSPAN_FLATTEN BITSPAN_HOST_DEVICE void operator()(Lanes lanes) const {
    using Access = typename Lanes::access;
    lanes.each(pieces.edges, [&](int i) { out[pieces.edge(i).begin] = static_cast<T>(fields[pieces.edge(i).begin]); });
    detail::with_fields_per_window<detail::min(count, 8)>(
        fields.width(), [&, from = fields, to = out](auto per_window) {
          int64_t const first = pieces.inside_begin;
          auto const load = [&](int64_t i) {
            value_vector<T, count> values;
            detail::load_fields<count, decltype(per_window)::value, Access>(
                from, first + i * count, [&](int k, uint64_t field) { values.values[k] = static_cast<T>(field); });
            return values;
          };
          lanes.beside_edges().template each<batch>(pieces.inside_size / count, load,
                                                    [&](int64_t i, value_vector<T, count> values) {
                                                      detail::store_values<Access>(to, first + i * count, values);
                                                    });
        });
  }
};

/// A lane builds `Tiles` aligned tiles of 64 bits in a row, each from the values that have a bit in it. It returns how
/// many of the values that end in them are too wide.
template <int Tiles, class Value, class Word, class Order>
struct pack_fields_job {
  Value value;
  packed_span<Word, Order> out;

  template <class Lanes>
  BITSPAN_FLATTEN BITSPAN_HOST_DEVICE int64_t operator()(Lanes lanes) const {
    int const width = out.width();
    auto const fitting = set_least_significant_bits<uint64_t>(width);
    int64_t too_wide = 0;
    if (width == 0) {
      lanes.each(out.size(), [&](int64_t i) { too_wide += value(i) != 0; });
      return too_wide;
    }
    tiling<64> const tiles{detail::bit_address(out.bits()), out.bits().size()};
    lanes.each(detail::divide_up(tiles.count(), Tiles), [&](int64_t run) {
      int64_t i = tiles.begin(run * Tiles) / width;
      auto place = static_cast<int>(i * width - tiles.start(run * Tiles));  // Of value `i` in the tile.
      for (int64_t tile = run * Tiles; tile < detail::min(run * Tiles + Tiles, tiles.count()); ++tile, place -= 64) {
        int const end = static_cast<int>(detail::min<int64_t>(out.bits().size() - tiles.start(tile), 64));
        uint64_t word = 0;
        int wide = 0;
        if (place < 0) {  // The rest of a field of the tile before.
          uint64_t const field = value(i++);
          word = out.is_msb_first ? field << (64 - place - width) : (field & fitting) >> -place;
          wide += field > fitting;
          place += width;
        }
        int whole = 0;
        for (; place + width <= end; place += width) {
          uint64_t const field = value(i + whole++);
          word |= (field & fitting) << (out.is_msb_first ? 64 - place - width : place);
          wide += field > fitting;
        }
        i += whole;
        if (place < end) word |= out.is_msb_first ? (value(i) & fitting) >> (place + width - 64) : value(i) << place;
        too_wide += wide;
        store<typename Lanes::access>(tiles.start(tile), word);
      }
    });
    return too_wide;
  }

  template <class Access>
  BITSPAN_HOST_DEVICE void store(int64_t start, uint64_t word) const {
    bit_span<Word> const bits = out.bits();
    if constexpr (stl::is_same_v<Order, lsb_first>) {
      detail::store_tile<Access>(bits, start, word);
    } else if (start >= 0 && start + 64 <= bits.size()) {
      detail::store_aligned<Access>(bits, start, 0, reverse_bytes(word));
    } else {
      uint64_t const own = set_least_significant_bits<uint64_t>(detail::min<int64_t>(64 + start, 64)) &
                           set_most_significant_bits<uint64_t>(detail::min<int64_t>(bits.size() - start, 64));
      for (int k = 0; k < 8; ++k) {
        if (auto const part = static_cast<uint8_t>(own >> (56 - 8 * k)); part != 0)
          bitspan::store_masked(bits.words()[word_index<uint8_t>(bits.begin_bit() + start) + k],
                                static_cast<uint8_t>(word >> (56 - 8 * k)), part);
      }
    }
  }
};

template <class T>
struct unsigned_values {
  span<T const> values;
  BITSPAN_HOST_DEVICE uint64_t operator()(int64_t i) const { return static_cast<stl::make_unsigned_t<T>>(values[i]); }
};

BITSPAN_CALLS_EITHER_SIDE
template <class On, class Value, class Word, class Order>
BITSPAN_HOST_DEVICE auto pack_fields(On const& on, Value const& value, packed_span<Word, Order> fields) {
  constexpr int tiles = On::is_serial ? 64 : 1;
  auto const memory = detail::memory_of(fields);
  detail::output(on, memory);
  auto const too_wide = on.total(detail::lanes_for(detail::max(memory.size(), fields.size()), 64),
                                 pack_fields_job<tiles, Value, Word, Order>{value, fields});
  if constexpr (host_sees<decltype(too_wide)>)
    require(too_wide == 0, "bitspan: %lld values do not fit in fields of %lld bits", too_wide, fields.width());
  return too_wide;
}

}  // namespace detail

/// `values[i] = fields[i]`. The values' type must have at least as many bits as a field.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Word, class Order, class Values, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE void unpack(On const& on, packed_span<Word, Order> fields, Values&& values) {
  auto const to = detail::output_values(on, values);
  using T = typename decltype(to)::value_type;
  using Job = detail::unpack_fields_job<packed_span<Word const, Order>, T>;
  detail::require_integers<T>();
  detail::require_same_size(fields.size(), to.ssize());
  detail::require(fields.width() <= detail::width<T>, "bitspan: fields of %lld bits do not fit in values of %lld",
                  fields.width(), detail::width<T>);
  detail::require_apart(to, detail::input(on, detail::memory_of(fields)));
  if (fields.width() == 0) return bitspan::fill(on, detail::as_byte_view(to), false);
  int const halo = detail::divide_up(detail::field_halo, fields.width());
  int const line = On::space == memory_space::device ? 8 * Job::count : Job::count;
  on.run(detail::lanes_for(to.ssize(), Job::batch * Job::count),
         Job{fields, to, {detail::value_address(to), to.ssize(), halo, line, Job::count}});
}

/// `fields[i] = values[i]`, each taken as unsigned. Returns how many values are too wide, and stores the low bits of
/// those. If there are any, a call that returns to host code throws.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Values, class Word, class Order, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto pack(On const& on, Values const& values, packed_span<Word, Order> fields) {
  auto const from = detail::input_values(on, values);
  using T = typename decltype(from)::value_type;
  detail::require_integers<T>();
  detail::require_same_size(from.ssize(), fields.size());
  detail::require_apart(detail::memory_of(fields), from);
  return detail::pack_fields(on, detail::unsigned_values<T>{from}, fields);
}

/// The same for `fields[i] = f(i)`, taken as a `uint64_t`. A position may be asked about twice.
BITSPAN_CALLS_EITHER_SIDE
template <class On, class Word, class Order, class F, detail::if_executor<On> = 0>
BITSPAN_HOST_DEVICE auto pack_with(On const& on, packed_span<Word, Order> fields, F const& f) {
  return detail::pack_fields(on, on.template callable<uint64_t>(f), fields);
}

BITSPAN_END_NAMESPACE
