// SPDX-License-Identifier: Apache-2.0
//
// Kernels find the distinct strings. ORC wants them in order, and as they are few, the host's cores sort them.
#include "common/copy_bytes.hpp"
#include "orc/write/stages.hpp"

#include <algorithm>
#include <bit>
#include <string_view>

namespace formats::orc::SIDE {
namespace {

/// Sorts the entries in place, and notes where each went.
void sort_entries(span<int64_t> offsets, span<char> characters, span<int64_t> ranks) {
  std::string const unsorted{characters.begin(), characters.end()};
  std::vector<std::pair<std::string_view, int64_t>> entries(ranks.size());
  for (int64_t i = 0; i < ranks.ssize(); ++i) {
    entries[i] = {std::string_view{unsorted}.substr(offsets[i], offsets[i + 1] - offsets[i]), i};
  }
  std::sort(entries.begin(), entries.end(), [](auto const& a, auto const& b) { return a.first < b.first; });
  for (int64_t rank = 0; rank < ranks.ssize(); ++rank) {
    auto const& [text, before] = entries[rank];
    std::copy(text.begin(), text.end(), characters.subspan(offsets[rank], text.size()).begin());
    offsets[rank + 1] = offsets[rank] + std::ssize(text);
    ranks[before] = rank;
  }
}

/// All dictionaries cross to the host and back together.
void sort_dictionaries(context& ctx, std::vector<chunk_plan*> const& chunks, table& storage) {
  std::vector<bytes_view> offset_pieces;
  std::vector<bytes_view> character_pieces;
  std::vector<std::pair<int64_t, int64_t>> starts{{0, 0}};
  for (chunk_plan const* const chunk : chunks) {
    column const& entries = chunk->distinct.entries;
    offset_pieces.push_back(view_as<uint8_t const>(entries.offsets));
    character_pieces.push_back(entries.data);
    starts.emplace_back(starts.back().first + entries.size + 1, starts.back().second + entries.data.ssize());
  }
  auto offsets = ctx.space.download(view_as<int64_t>(join(ctx, offset_pieces).view()));
  auto characters = join(ctx, character_pieces).download();
  std::vector<int64_t> ranks(offsets.size());
  auto const offsets_of = [&](auto all, int64_t i) { return all.slice(starts[i].first, starts[i + 1].first); };
  auto const ranks_of = [&](auto all, int64_t i) { return all.slice(starts[i].first, starts[i + 1].first - 1); };
  auto const characters_of = [&](auto all, int64_t i) { return all.slice(starts[i].second, starts[i + 1].second); };
  parallel_for(std::ssize(chunks), [&](int64_t i) {
    sort_entries(offsets_of(view_of(offsets), i), view_as<char>(characters_of(view_of(characters), i)),
                 ranks_of(view_of(ranks), i));
  });

  auto const sorted_offsets = storage.keep(ctx.space.upload(offsets));
  auto const sorted_characters = storage.keep(ctx.space.upload(characters));
  auto const all_ranks = storage.keep(ctx.space.upload(ranks));
  for (int64_t i = 0; i < std::ssize(chunks); ++i) {
    chunks[i]->distinct.entries.offsets = offsets_of(sorted_offsets, i);
    chunks[i]->distinct.entries.data = characters_of(sorted_characters, i);
    chunks[i]->entry_ranks = ranks_of(all_ranks, i);
  }
}

/// Whether most values have one short stretch of rows each. Entries are numbered as they first occur, so an index
/// that falls is a return to an earlier value.
bool comes_in_stretches(context& ctx, chunk_plan const& chunk, dictionary const& distinct) {
  if (chunk.values.valid > 256 * distinct.entries.size) return false;
  mask_view const valid = chunk.rows.validity;
  int64_t const returns = ctx.on.sum(valid.size() - 1, [valid, indices = distinct.indices] KERNEL(int64_t row) {
    return valid[row] && valid[row + 1] && indices[row + 1] < indices[row] ? 1 : 0;
  });
  return returns < distinct.entries.size / 2;
}

}  // namespace

dictionary_set choose_dictionaries(context& ctx, encode_plan& plan, codec compression) {
  int64_t const fewest_uses = compression == codec::none ? 2 : 16;  // A codec finds rarer repeats about as well.
  std::vector<dictionary_request> requests;
  std::vector<chunk_plan*> chunks;
  for (chunk_plan& chunk : plan.chunks) {
    if (chunk.rows.type.id != type_id::string || chunk.values.valid < fewest_uses) continue;
    requests.push_back({chunk.rows, chunk.values.valid / fewest_uses});
    chunks.push_back(&chunk);
  }
  dictionary_set built = build_dictionaries(ctx, requests);
  std::vector<chunk_plan*> chosen;
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    dictionary const& distinct = built.dictionaries[i];
    statistics const& values = chunks[i]->values;
    auto const index_bits = static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(distinct.entries.size)));
    if (!distinct.built || distinct.entries.data.ssize() + values.valid * index_bits / 8 >= values.sum) continue;
    // ZSTD stores a stretch in fewer bytes than a run of its index takes.
    if (compression == codec::zstd && comes_in_stretches(ctx, *chunks[i], distinct)) continue;
    chunks[i]->distinct = distinct;
    chosen.push_back(chunks[i]);
  }
  sort_dictionaries(ctx, chosen, built.storage);
  return built;
}

}  // namespace formats::orc::SIDE
