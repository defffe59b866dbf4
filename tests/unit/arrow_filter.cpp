// SPDX-License-Identifier: Apache-2.0
//
// `compact_each` on sliced, nested Arrow arrays, against the kernel behind pyarrow's `filter`.
#include <arrow/api.h>
#include <arrow/compute/api_vector.h>

#include <bitspan/bitspan.hpp>
#include <catch2/catch_test_macros.hpp>
#include <deque>

#include "../support/model.hpp"

namespace test {
namespace {

using namespace bitspan;
using array_data = std::shared_ptr<arrow::ArrayData>;
using type_id = arrow::Type;

std::shared_ptr<arrow::Buffer> zeros(int64_t bytes) { return arrow::Buffer::FromVector(std::vector<uint8_t>(bytes)); }

template <class T>
span<T> elements(array_data const& array, int buffer) {
  return {reinterpret_cast<T*>(const_cast<uint8_t*>(array->buffers[buffer]->data())),
          array->buffers[buffer]->size() / static_cast<int64_t>(sizeof(T))};
}

bit_span<uint8_t> bits(array_data const& array, int buffer) {
  if (array->buffers[buffer] == nullptr) return bit_span<uint8_t>::absent(array->length);
  return {elements<uint8_t>(array, buffer), array->offset, array->offset + array->length};
}

/// Returns the last offset.
template <class Offset>
int64_t add_offsets(dice& random, int64_t rows, arrow::BufferVector& buffers) {
  auto offsets = tabulate<Offset>(rows + 1, [&, at = int64_t{0}](int64_t) mutable { return at += random.below(5); });
  int64_t const last = offsets.back();
  buffers.push_back(arrow::Buffer::FromVector(std::move(offsets)));
  return last;
}

array_data random_array(dice& random, std::shared_ptr<arrow::DataType> const& type, int64_t rows) {
  int64_t const offset = random.below(70);
  int64_t const all = offset + rows;
  auto const junk = [&](int64_t bytes) { return arrow::Buffer::FromVector(random.values<uint8_t>(bytes)); };
  arrow::BufferVector buffers{random.below(3) == 0 ? nullptr : junk((all + 7) / 8)};
  int64_t inner = all;
  if (type->id() == type_id::BINARY || type->id() == type_id::LIST) inner = add_offsets<int32_t>(random, all, buffers);
  if (type->id() == type_id::LARGE_BINARY || type->id() == type_id::LARGE_LIST)
    inner = add_offsets<int64_t>(random, all, buffers);
  if (type->num_fields() == 0) buffers.push_back(junk(inner * std::max(type->byte_width(), 1)));
  arrow::ArrayDataVector children;
  for (auto const& field : type->fields()) children.push_back(random_array(random, field->type(), inner));
  return arrow::ArrayData::Make(type, rows, buffers, children, arrow::kUnknownNullCount, offset);
}

/// The columns that one mask filters, as an engine would gather them. It gives upper bounds for the bytes of strings.
class level {
 public:
  explicit level(bit_span<uint8_t const> mask) : mask_{mask} {}

  array_data add(array_data const& in) {
    int64_t const kept = count(host, mask_);
    auto out = arrow::ArrayData::Make(in->type, kept, {zeros((kept + 7) / 8)});
    columns_.push_back(filtered_column::bits(bits(in, 0), bits(out, 0)));
    if (type_id::type const id = in->type->id(); id == type_id::STRUCT) {
      for (auto const& child : in->child_data) out->child_data.push_back(add(child->Slice(in->offset, in->length)));
    } else if (id == type_id::BINARY || id == type_id::LIST) {
      add_segments<int32_t>(in, out);
    } else if (id == type_id::LARGE_BINARY || id == type_id::LARGE_LIST) {
      add_segments<int64_t>(in, out);
    } else if (id == type_id::BOOL) {
      out->buffers.push_back(zeros((kept + 7) / 8));
      columns_.push_back(filtered_column::bits(bits(in, 1), bits(out, 1)));
    } else {
      int64_t const bytes = in->type->byte_width();
      out->buffers.push_back(zeros(kept * bytes));
      columns_.push_back(filtered_column::fixed_width(
          bytes, elements<uint8_t>(in, 1).subspan(in->offset * bytes, in->length * bytes), elements<uint8_t>(out, 1)));
    }
    return out;
  }

  void run() const {
    compact_each(host, mask_, columns_);
    for (auto const& [in, out, mask] : lists_) {
      level below{mask.bits()};
      out->child_data.push_back(below.add(in));
      below.run();
    }
  }

 private:
  template <class Offset>
  void add_segments(array_data const& in, array_data const& out) {
    auto const offsets = elements<Offset>(in, 1).subspan(in->offset, in->length + 1);
    out->buffers.push_back(zeros((out->length + 1) * static_cast<int64_t>(sizeof(Offset))));
    if (in->child_data.empty()) {
      out->buffers.push_back(zeros(in->buffers[2]->size()));
      columns_.push_back(
          filtered_column::strings(offsets, elements<char>(in, 2), elements<Offset>(out, 1), elements<char>(out, 2)));
    } else {
      auto const& child = in->child_data[0];
      list& added = lists_.emplace_back(child, out, host_mask<uint8_t>{child->length});
      columns_.push_back(filtered_column::lists(offsets, added.mask, elements<Offset>(out, 1)));
    }
  }

  struct list {
    array_data child;
    array_data out;
    host_mask<uint8_t> mask;
  };
  bit_span<uint8_t const> mask_;
  std::vector<filtered_column> columns_;
  std::deque<list> lists_;
};

TEST_CASE("compact_each gives what Arrow's filter does", "[arrow_filter]") {
  auto const record = [](arrow::DataTypeVector const& types) {
    return arrow::struct_(tabulate<std::shared_ptr<arrow::Field>>(
        length(types), [&](int64_t i) { return arrow::field(std::to_string(i), types[i]); }));
  };
  auto const inner = record({arrow::int16(), arrow::large_binary(), arrow::list(arrow::boolean())});
  auto const type =
      record({arrow::int8(), arrow::int32(), arrow::int64(), arrow::fixed_size_binary(16), arrow::boolean(),
              arrow::fixed_size_binary(7), arrow::binary(), inner, arrow::large_list(inner)});
  dice random;
  for (int turn = 0; turn < 200; ++turn) {
    int64_t const rows = random.any_scale(5'000);
    auto const table = random_array(random, type, rows);
    std::vector<uint8_t> words(rows / 8 + 2);
    overwrite(words, 5, random.bits(rows));
    auto const keep = arrow::ArrayData::Make(arrow::boolean(), rows, {nullptr, arrow::Buffer::FromVector(words)}, 0, 5);
    level top{bits(keep, 1)};
    auto const ours = top.add(table);
    top.run();
    REQUIRE(arrow::MakeArray(ours)->ValidateFull().ok());
    REQUIRE(arrow::MakeArray(ours)->Equals(arrow::compute::Filter(table, keep).ValueOrDie().make_array()));
  }
}

}  // namespace
}  // namespace test
