// SPDX-License-Identifier: Apache-2.0
//
// Random sets with containers of every kind, and a writer of Roaring's portable formats that needs no library.
#pragma once

#include <map>

#include "model.hpp"

namespace test {

/// The ascending lower 16 bits of the members, by the rest.
using roaring_set = std::map<int64_t, std::vector<int>>;

/// Up to `most` containers with keys from `first_key` on.
inline roaring_set random_set(dice& random, int64_t first_key, int64_t most) {
  roaring_set set;
  for (int64_t n = random.below(most + 1); n > 0; --n) {
    std::vector<int>& members = set[first_key + random.below(most + 1)] = {};
    int64_t const gap = 1 + random.any_scale(100'000);
    int64_t const run = 1 + random.below(2) * random.any_scale(100'000);
    for (int64_t at = random.below(std::min<int64_t>(gap, 65'536)); at < 65'536; at += 1 + random.below(gap)) {
      for (int64_t left = 1 + random.below(run); left > 0 && at < 65'536; --left)
        members.push_back(static_cast<int>(at++));
    }
    if (members.size() > 4'096 && random.below(8) == 0) members.resize(4'096 + random.below(2));
  }
  return set;
}

inline model window_of(roaring_set const& set, int64_t first, int64_t size) {
  model bits(size);
  for (auto const& [key, members] : set) {
    for (int const member : members) {
      if (int64_t const i = (key << 16) + member - first; i >= 0 && i < size) bits[i] = 1;
    }
  }
  return bits;
}

inline void append(std::vector<uint8_t>& bytes, int64_t number, int size) {
  for (int k = 0; k < size; ++k) bytes.push_back(static_cast<uint8_t>(number >> 8 * k));
}

inline void append_container(std::vector<uint8_t>& bytes, std::vector<int> const& members, bool as_runs) {
  if (as_runs) {
    std::vector<std::pair<int, int>> runs;
    for (int const member : members) {
      if (runs.empty() || runs.back().second != member - 1) runs.emplace_back(member, member);
      runs.back().second = member;
    }
    append(bytes, length(runs), 2);
    for (auto const& [first, last] : runs) append(bytes, first | int64_t{last - first} << 16, 4);
  } else if (members.size() <= 4'096) {
    for (int const member : members) append(bytes, member, 2);
  } else {
    bytes.resize(bytes.size() + 8'192);
    for (int const member : members) bytes.end()[member / 8 - 8'192] |= static_cast<uint8_t>(1 << member % 8);
  }
}

inline std::vector<uint8_t> serialised(roaring_set const& set, model const& is_runs) {
  int64_t const n = length(is_runs);
  bool const has_runs = ones(is_runs) > 0;
  std::vector<uint8_t> bytes;
  append(bytes, has_runs ? 12'347 | (n - 1) << 16 : 12'346 | n << 32, has_runs ? 4 : 8);
  if (has_runs) {
    bytes.resize(4 + (n + 7) / 8);
    overwrite(bytes, 32, is_runs);
  }
  for (auto const& [key, members] : set) append(bytes, (key & 0xFFFF) | (length(members) - 1) << 16, 4);
  bool const has_offsets = !has_runs || n >= 4;
  int64_t const header = length(bytes) + (has_offsets ? 4 * n : 0);
  std::vector<uint8_t> containers;
  int64_t i = 0;
  for (auto const& [key, members] : set) {
    if (has_offsets) append(bytes, header + length(containers), 4);
    append_container(containers, members, is_runs[i++] != 0);
  }
  bytes.insert(bytes.end(), containers.begin(), containers.end());
  return bytes;
}

inline std::vector<uint8_t> serialised(roaring_set const& set, dice& random) {
  return serialised(set, random.bits(static_cast<int64_t>(set.size())));
}

/// Some begin with a bucket that is empty, as Iceberg's do.
inline std::vector<uint8_t> serialised64(roaring_set const& set, dice& random) {
  std::map<int64_t, roaring_set> buckets;
  if (random.below(2) == 0) buckets[0] = {};
  for (auto const& container : set) buckets[container.first >> 16].insert(container);
  std::vector<uint8_t> bytes;
  append(bytes, static_cast<int64_t>(buckets.size()), 8);
  for (auto const& [high, bucket] : buckets) {
    append(bytes, high, 4);
    for (uint8_t const byte : serialised(bucket, random)) bytes.push_back(byte);
  }
  return bytes;
}

}  // namespace test
