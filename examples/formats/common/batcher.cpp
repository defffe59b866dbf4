// SPDX-License-Identifier: Apache-2.0
#include "common/batcher.hpp"

#include "common/context.hpp"

#include <utility>

namespace formats::inline SIDE {
namespace {

constexpr int64_t most_sealed_bits = int64_t{8} << 30;  // An encoder needs a few times this much memory.
constexpr std::size_t most_sealed_batches = 256;

bool nulls_span_elements(context& ctx, column const& list) {
  return !list.validity.is_absent() && ctx.on.sum(list.size, [=] KERNEL(int64_t row) {
    return !list.validity[row] && list.offsets[row] != list.offsets[row + 1] ? 1 : 0;
  }) > 0;
}

/// The rows of a nested column's children that are not under one of its nulls.
mask_view reached_children(context& ctx, column const& parent, int64_t children, table& storage) {
  if (!parent.type.is_repeated()) return parent.validity;
  if (!nulls_span_elements(ctx, parent)) return mask_view::absent(children);
  mutable_mask const reached = storage.keep_mask(ctx.space, children);
  bitspan::spread(ctx.on, parent.validity, parent.offsets, reached);
  return reached;
}

batch push_nulls_down(context& ctx, schema const& fields, table rows) {
  std::vector<mask_view> reached(fields.size(), mask_view::absent(rows.rows()));
  for (int32_t index = 0; index < fields.size(); ++index) {
    column& each = rows.columns[index];
    if (!reached[index].is_absent()) {
      mutable_mask const valid = rows.keep_mask(ctx.space, each.size);
      bitspan::transform(ctx.on, valid, bitspan::bit_and{}, each.validity, reached[index]);
      each.validity = valid;
      each.null_count = unknown_null_count;
    }
    auto const& children = fields[index].children;
    if (children.empty()) continue;
    mask_view const below = reached_children(ctx, each, rows.columns[children.front()].size, rows);
    for (int32_t const child : children) reached[child] = below;
  }
  return {std::move(rows), std::move(reached)};
}

}  // namespace

batcher::batcher(context& ctx, schema fields, write_options const& options, consumer consume)
    : ctx_{ctx},
      fields_{std::move(fields)},
      most_rows_{options.batch_rows},
      most_bits_{8 * smaller(larger(options.batch_bytes, 0), unlimited / 8)},
      consume_{std::move(consume)} {
  if (most_rows_ < 1 || most_bits_ < 1) throw std::invalid_argument{"a batch must hold at least a row and a byte"};
}

/// Counts in bits, so that the sizes of pieces add up exactly.
int64_t batcher::bits_between(locations const& found, int64_t first, int64_t last) const {
  int64_t bits = 0;
  for (int32_t index = 1; index < fields_.size(); ++index) {
    data_type const type = fields_[index].type;
    int64_t const row_bits = 1 + int64_t{8} * (type.has_offsets() ? 8 : type.width());
    bits += row_bits * (found.at(index, last).row - found.at(index, first).row);
    if (type.is_text()) bits += 8 * (found.at(index, last).inner - found.at(index, first).inner);
  }
  return bits;
}

/// The rows from `begin` on that fit in the open batch. An empty batch takes a row of any size.
table_piece batcher::longest_piece(table const& rows, int64_t begin) const {
  constexpr int64_t probes = 16;
  int64_t const room = most_bits_ - open_bits_;
  int64_t too_far = begin + smaller(rows.rows() - begin, most_rows_ - open_rows_);
  locations found = locate(ctx_, fields_, rows, {begin, too_far});
  if (bits_between(found, 0, 1) <= room) return {rows, std::move(found)};

  int64_t fits = begin + (open_.empty() ? 1 : 0);
  while (too_far - fits > 1) {
    std::vector<int64_t> ends{begin};
    int64_t const step = divide_up(too_far - fits, probes);
    for (int64_t end = fits + step; end < too_far; end += step) ends.push_back(end);
    found = locate(ctx_, fields_, rows, ends);
    for (int64_t i = 1; i < found.rows && ends[i] < too_far; ++i) {
      (bits_between(found, 0, i) <= room ? fits : too_far) = ends[i];
    }
  }
  return {rows, locate(ctx_, fields_, rows, {begin, fits})};
}

void batcher::begin_call() {
  if (!std::exchange(usable_, false)) throw std::invalid_argument{"the writer is closed or has failed"};
}

void batcher::push(table const& rows) {
  begin_call();
  check_shape(fields_, rows);
  for (int64_t at = 0; at < rows.rows();) {
    table_piece piece = longest_piece(rows, at);
    int64_t const taken = piece.end(0).row - at;
    at += taken;
    open_rows_ += taken;
    open_bits_ += bits_between(piece.bounds, 0, 1);
    if (taken > 0) open_.push_back(std::move(piece));
    if (at < rows.rows() || open_rows_ == most_rows_) seal();
    if (sealed_bits_ >= most_sealed_bits || sealed_.size() >= most_sealed_batches) hand_over();
  }
  hand_over();
  usable_ = true;
}

void batcher::flush() {
  begin_call();
  if (!open_.empty()) seal();
  hand_over();
}

void batcher::seal() {
  sealed_.push_back(push_nulls_down(ctx_, fields_, concatenate(ctx_, fields_, open_)));
  sealed_bits_ += open_bits_;
  open_.clear();
  open_rows_ = open_bits_ = 0;
}

void batcher::hand_over() {
  sealed_bits_ = 0;
  if (!sealed_.empty()) consume_(std::exchange(sealed_, {}));
}

}  // namespace formats::inline SIDE
