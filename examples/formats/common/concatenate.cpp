// SPDX-License-Identifier: Apache-2.0
#include "common/concatenate.hpp"

#include "common/copy_bytes.hpp"

#include <algorithm>

namespace formats::inline SIDE {
namespace {

struct offsets_copy {
  span<int64_t const> from;
  span<int64_t> to;
  int64_t shift;
};

/// One column's rows in one piece, and the range that their offsets cover.
struct column_piece {
  column rows;
  int64_t inner_begin;
  int64_t inner_end;
};

/// Allocates the joined buffers and lists the copies that fill them.
struct joiner {
  memory& space;
  table out;
  std::vector<mask_view> masks;
  std::vector<mutable_mask> joined_masks;
  std::vector<offsets_copy> offsets;
  std::vector<byte_copy> bytes;

  mask_view join_masks(std::vector<column_piece> const& pieces, mask_view column::* mask, int64_t size) {
    mutable_mask const joined = out.keep_mask(space, size);
    int64_t at = 0;
    for (column_piece const& piece : pieces) {
      masks.push_back(piece.rows.*mask);
      joined_masks.push_back(joined.slice(at, at + piece.rows.size));
      at += piece.rows.size;
    }
    return joined;
  }

  span<int64_t const> join_offsets(std::vector<column_piece> const& pieces, int64_t size) {
    constexpr int64_t step = 16 << 10;
    auto const joined = out.keep(space.allocate<int64_t>(size + 1));
    int64_t at = 0;
    int64_t inner = 0;
    for (auto const& piece : pieces) {
      int64_t const count = piece.rows.size + (&piece == &pieces.back() ? 1 : 0);
      for (int64_t done = 0; done < count; done += step) {
        int64_t const part = smaller(count - done, step);
        offsets.push_back(
            {piece.rows.offsets.subspan(done, part), joined.subspan(at + done, part), inner - piece.inner_begin});
      }
      at += count;
      inner += piece.inner_end - piece.inner_begin;
    }
    return joined;
  }

  bytes_view join_data(std::vector<column_piece> const& pieces) {
    auto const data_of = [](column_piece const& piece) {
      return piece.rows.type.is_text() ? piece.rows.data.slice(piece.inner_begin, piece.inner_end) : piece.rows.data;
    };
    int64_t size = 0;
    for (auto const& piece : pieces) size += data_of(piece).ssize();
    auto const joined = out.keep(space.allocate<uint8_t>(size));
    size = 0;
    for (auto const& piece : pieces) {
      bytes.push_back({data_of(piece), joined.subspan(size, data_of(piece).size())});
      size += data_of(piece).ssize();
    }
    return joined;
  }

  column join_column(std::vector<column_piece> const& pieces) {
    column joined = pieces.front().rows;
    if (pieces.size() == 1) {
      if (joined.type.is_repeated() && pieces[0].inner_begin != 0) joined.offsets = join_offsets(pieces, joined.size);
      return joined;
    }
    joined.size = 0;
    for (auto const& piece : pieces) joined.size += piece.rows.size;
    bool const no_nulls = std::ranges::all_of(pieces, [](auto const& p) { return p.rows.validity.is_absent(); });
    joined.null_count = no_nulls ? 0 : unknown_null_count;
    joined.validity = no_nulls ? mask_view::absent(joined.size) : join_masks(pieces, &column::validity, joined.size);
    if (joined.type.id == type_id::boolean) joined.booleans = join_masks(pieces, &column::booleans, joined.size);
    if (joined.type.has_offsets()) joined.offsets = join_offsets(pieces, joined.size);
    joined.data = join_data(pieces);
    return joined;
  }
};

}  // namespace

table concatenate(context& ctx, schema const& fields, std::vector<table_piece> const& pieces) {
  joiner join{ctx.space};
  if (pieces.size() == 1) join.out.owners = pieces.front().whole.owners;
  for (int32_t field = 0; field < fields.size(); ++field) {
    std::vector<column_piece> parts;
    parts.reserve(pieces.size());
    for (table_piece const& piece : pieces) {
      parts.push_back({piece.whole.columns[field].slice(piece.begin(field).row, piece.end(field).row),
                       piece.begin(field).inner, piece.end(field).inner});
    }
    join.out.columns.push_back(join.join_column(parts));
  }

  auto const offsets = ctx.space.upload(join.offsets);
  bitspan::copy_each(ctx.on, join.masks, join.joined_masks);
  ctx.on.for_each_block(offsets.size(), [copies = offsets.const_view()] KERNEL(auto block, int64_t i) {
    offsets_copy const copy = copies[i];
    block.for_each(copy.from.ssize(), [&](int64_t at) { copy.to[at] = copy.from[at] + copy.shift; });
  });
  copy_all(ctx, join.bytes);
  return std::move(join.out);
}

}  // namespace formats::inline SIDE
