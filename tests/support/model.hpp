// SPDX-License-Identifier: Apache-2.0
//
// The oracle: a mask as one byte for each bit. Nothing here calls the library.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

namespace test {

using std::int32_t;
using std::int64_t;
using std::size_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

using model = std::vector<uint8_t>;

template <class T>
inline constexpr int width = sizeof(T) * 8;

template <class T>
int64_t length(std::vector<T> const& values) {
  return static_cast<int64_t>(values.size());
}

/// The vector of `f(i)` for each `i` of [0, n).
template <class T = uint8_t, class F>
std::vector<T> tabulate(int64_t n, F&& f) {
  std::vector<T> values(n);
  T* const first = values.data();
  for (int64_t i = 0; i < n; ++i) first[i] = static_cast<T>(f(i));
  return values;
}

inline int64_t ones(model const& bits) { return std::count(bits.begin(), bits.end(), 1); }

inline model part(model const& bits, int64_t begin, int64_t end) { return {bits.begin() + begin, bits.begin() + end}; }

inline std::vector<int64_t> positions_of(model const& bits, bool value = true) {
  std::vector<int64_t> positions;
  for (int64_t i = 0; i < length(bits); ++i) {
    if ((bits[i] != 0) == value) positions.push_back(i);
  }
  return positions;
}

template <class Word>
model bits_of(std::vector<Word> const& words) {
  return tabulate(length(words) * width<Word>,
                  [&](int64_t i) { return words[i / width<Word>] >> i % width<Word> & 1; });
}

/// Puts `bits` into `words` from bit `begin` on.
template <class Word>
void overwrite(std::vector<Word>& words, int64_t begin, model const& bits) {
  for (size_t i = 0; i < bits.size(); ++i) {
    size_t const place = (begin + i) % width<Word>;
    Word& word = words[(begin + i) / width<Word>];
    word = static_cast<Word>((word & ~(uint64_t{1} << place)) | uint64_t{bits[i]} << place);
  }
}

/// -1 where the two are equal.
template <class T>
int64_t first_difference(std::vector<T> const& a, std::vector<T> const& b) {
  return a == b ? -1 : std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

inline int64_t setting(char const* variable, int64_t fallback) {
  char const* const text = std::getenv(variable);
  return text == nullptr ? fallback : std::stoll(text);
}

/// BITSPAN_TEST_EVERY=n keeps every nth case or turn, for slow tools such as compute-sanitizer.
inline int64_t turns(int64_t usual) { return (usual - 1) / setting("BITSPAN_TEST_EVERY", 1) + 1; }

/// Seeded random test data.
class dice {
 public:
  explicit dice(uint64_t seed = 1) : engine_{seed} {}

  uint64_t word() { return engine_(); }
  int64_t below(int64_t limit) { return limit <= 0 ? 0 : static_cast<int64_t>(word() % static_cast<uint64_t>(limit)); }
  /// Below `limit`, with each order of magnitude as likely as another.
  int64_t any_scale(int64_t limit) {
    int halvings = 0;
    while (limit >> halvings > 1) ++halvings;
    return below(limit >> below(halvings + 1));
  }

  template <class T>
  std::vector<T> values(int64_t n) {
    return tabulate<T>(n, [&](int64_t) { return word(); });
  }

  /// Half set, or else of any density, sparse, dense, constant, or in runs.
  model bits(int64_t n) {
    int64_t const kind = below(9);
    if (kind == 8) return tabulate(n, [this, tenths = below(11)](int64_t) { return below(10) < tenths; });
    if (kind < 4) {
      uint64_t pool = 0;
      return tabulate(n, [&](int64_t i) { return (pool = i % 64 == 0 ? word() : pool >> 1) & 1; });
    }
    model bits(n, static_cast<uint8_t>(below(2)));
    int64_t const gap = 1 + any_scale(2 * n);
    for (int64_t at = below(gap); kind != 4 && at < n; at += 1 + below(gap)) {
      for (int64_t run = kind == 5 ? below(gap) : 1; run > 0 && at < n; --run) bits[at++] ^= 1;
    }
    return bits;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace test
