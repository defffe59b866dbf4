// SPDX-License-Identifier: Apache-2.0
#include "orc/read/tail.hpp"

#include "common/error.hpp"
#include "common/metadata.hpp"
#include "orc/orc.hpp"
#include "orc/read/message.hpp"

#include <absl/strings/numbers.h>

#include <algorithm>

namespace formats::orc {
namespace {

constexpr int64_t default_block_size = 256 << 10;

block_codec codec_of(proto::PostScript const& postscript) {
  require(postscript.compression() != lzo_number, "the file is compressed with LZO, which is not supported");
  auto const* const known = std::ranges::find(compression_kinds, postscript.compression(), &compression_kind::number);
  require(known != compression_kinds.end(), "ORC compression ", postscript.compression(), " is not supported");
  if (known->kind == codec::none) return {};
  uint64_t const size = postscript.has_block_size() ? postscript.block_size() : default_block_size;
  require(size > 0 && size <= largest_block_size, "the ORC postscript is damaged: a block size of ", size);
  return {known->kind, static_cast<int64_t>(size)};
}

/// Whether the statistics show that 64 bits of nanoseconds hold every value, in any time zone.
bool fits_in_nanos(proto::Footer const& footer, int id) {
  if (id >= footer.statistics_size()) return false;
  proto::Statistics const& all = footer.statistics(id);
  if (all.has_valid() && all.valid() == 0) return true;
  constexpr int64_t limit = unlimited / 1'000'000 - int64_t{2} * 86'400'000;
  auto const& times = all.timestamps();
  if (times.has_min() && times.has_max()) return times.min() > -limit && times.max() < limit;
  return times.has_local_min() && times.has_local_max() && times.local_min() > -limit && times.local_max() < limit;
}

data_type decimal_type(proto::Type const& type) {
  // Version 0.11 states neither, and these are what Java takes then.
  if (type.precision() == 0) return {.id = type_id::decimal, .precision = 38, .scale = 10};
  require(type.precision() <= 38 && type.scale() <= type.precision(), "the ORC footer is damaged: a decimal(",
          type.precision(), ", ", type.scale(), ")");
  return {.id = type_id::decimal,
          .precision = static_cast<int32_t>(type.precision()),
          .scale = static_cast<int32_t>(type.scale())};
}

/// A type that cannot be read becomes the null type, and is refused only if it is selected.
data_type type_of(proto::Footer const& footer, int id) {
  auto const kind = static_cast<type_kind>(footer.types(id).kind());
  switch (kind) {
    case type_kind::boolean: return {type_id::boolean};
    case type_kind::int8: return {type_id::int8};
    case type_kind::int16: return {type_id::int16};
    case type_kind::int32: return {type_id::int32};
    case type_kind::int64: return {type_id::int64};
    case type_kind::float32: return {type_id::float32};
    case type_kind::float64: return {type_id::float64};
    case type_kind::string:
    case type_kind::varchar:
    case type_kind::fixed_char: return {type_id::string};
    case type_kind::binary: return {type_id::binary};
    case type_kind::timestamp:
    case type_kind::instant:
      return {.id = fits_in_nanos(footer, id) ? type_id::timestamp : type_id::wide_timestamp,
              .utc = kind == type_kind::instant};
    case type_kind::list: return {type_id::list};
    case type_kind::map: return {type_id::map};
    case type_kind::structure: return {type_id::structure};
    case type_kind::decimal: return decimal_type(footer.types(id));
    case type_kind::date: return {type_id::date};
    default: return {type_id::null};
  }
}

bool is_from_java(proto::Footer const& footer) { return footer.writer() == 0; }

key_values pairs_of(google::protobuf::RepeatedPtrField<proto::Pair> const& stored) {
  key_values pairs;
  for (proto::Pair const& pair : stored) {
    pairs.push_back({pair.key(), pair.has_value() ? std::optional{pair.value()} : std::nullopt});
  }
  return pairs;
}

field_notes notes_of(proto::Footer const& footer, int id) {
  proto::Type const& type = footer.types(id);
  field_notes notes{.orc{pairs_of(type.attributes())}};
  if (int32_t number = 0; absl::SimpleAtoi(find_key(notes.orc.attributes, id_attribute).value_or(""), &number)) {
    notes.id = number;
  }
  if (auto const kind = static_cast<type_kind>(type.kind());
      kind == type_kind::varchar || kind == type_kind::fixed_char) {
    notes.orc.text_kind = type.kind();
    if (type.has_max_length()) notes.orc.max_length = type.max_length();
  }
  // Java used the hybrid calendar before files named theirs. The other writers never did.
  auto const calendar = static_cast<calendar_kind>(footer.calendar());
  notes.is_hybrid = calendar == calendar_kind::hybrid || (calendar == calendar_kind::unknown && is_from_java(footer));
  return notes;
}

/// Types are listed in pre-order. Insisting on that rules out cycles and shared subtrees.
struct type_walker {
  proto::Footer const& footer;
  schema whole;
  std::vector<int> ids;
  int next = 0;

  explicit type_walker(proto::Footer const& stored) : footer{stored} {
    require(footer.types_size() > 0, "the ORC footer is damaged: it has no types");
    whole.notes() = {origin_format::orc, pairs_of(footer.metadata())};
    field_notes const root = notes_of(footer, 0);
    bool const root_is_struct = static_cast<type_kind>(footer.types(0).kind()) == type_kind::structure;
    whole.notes_of(0) = root_is_struct ? root : field_notes{.is_hybrid = root.is_hybrid};
    ids.push_back(root_is_struct ? 0 : -1);
    root_is_struct ? add_children(0) : add(0, "value");
  }

  void add(int32_t parent, std::string name) {
    require(next < footer.types_size(), "the ORC footer is damaged: a type is missing");
    ids.push_back(next);
    add_children(whole.add(parent, std::move(name), type_of(footer, next), true, notes_of(footer, next)));
  }

  void add_children(int32_t field) {  // The schema limits the depth.
    proto::Type const& type = footer.types(next++);
    type_id const id = whole[field].type.id;
    int const expected = id == type_id::structure ? type.names_size() : id == type_id::map ? 2 : id == type_id::list;
    require(id == type_id::null || type.children_size() == expected, "the ORC footer is damaged: a type has ",
            type.children_size(), " children instead of ", expected);
    for (int i = 0; i < type.children_size(); ++i) {
      require(type.children(i) == static_cast<uint32_t>(next), "the ORC footer is damaged: types are out of order");
      add(field, id == type_id::structure ? type.names(i) : id != type_id::map ? "element" : i == 0 ? "key" : "value");
    }
  }
};

void read_columns(proto::Footer const& footer, std::vector<std::string> const& names, file_tail& tail) {
  type_walker const walker{footer};
  auto [fields, origin] = project(walker.whole, names);
  for (int32_t index = 0; index < fields.size(); ++index) {
    int const id = walker.ids[origin[index]];
    if (fields[index].type.id == type_id::null) {
      uint32_t const kind = footer.types(id).kind();
      bool const is_union = static_cast<type_kind>(kind) == type_kind::tagged_union;
      fail("column ", fields.path(index), is_union ? " is a union" : " has ORC type " + std::to_string(kind),
           ", which is not supported");
    }
    tail.columns.push_back({id, kind_of(fields[index].type)});
  }
  tail.fields = std::move(fields);
}

void read_stripes(proto::Footer const& footer, uint64_t content_end, file_tail& tail) {
  uint64_t end = 0;
  for (proto::Stripe const& stripe : footer.stripes()) {
    uint128_t const streams = uint128_t{stripe.index_size()} + stripe.data_size();
    require(stripe.offset() >= end && stripe.offset() + streams + stripe.footer_size() <= content_end,
            "the file is cut short or damaged: stripe ", tail.stripes.size(), " lies outside its place");
    require(stripe.rows() <= static_cast<uint64_t>(unlimited / 2 - tail.rows),
            "the ORC footer is damaged: too many rows");
    tail.stripes.push_back({static_cast<int64_t>(stripe.offset()), static_cast<int64_t>(streams),
                            static_cast<int64_t>(stripe.footer_size()), tail.rows,
                            static_cast<int64_t>(stripe.rows())});
    end = static_cast<uint64_t>(stripe.offset() + streams + stripe.footer_size());
    tail.rows += tail.stripes.back().rows;
  }
  require(!footer.has_rows() || footer.rows() == static_cast<uint64_t>(tail.rows),
          "the ORC footer is damaged: it claims ", footer.rows(), " rows, but its stripes have ", tail.rows);
  auto const is_struct = [](stored_column column) { return column.kind == type_kind::structure; };
  require(tail.rows <= most_group_rows || !std::ranges::all_of(tail.columns, is_struct), "the file claims ", tail.rows,
          " rows without any values");
}

/// Returns `use(footer, compression, content_end)`.
template <class Use>
auto with_footer(source const& file, Use const& use) {
  constexpr std::array<uint8_t, 3> magic{'O', 'R', 'C'};
  require(file.size() > 4 && std::ranges::equal(file.read({0, 3}), magic), "this is not an ORC file");
  int64_t const postscript_size = file.read({file.size() - 1, 1}).front();
  int64_t const footer_end = file.size() - 1 - postscript_size;
  proto::PostScript postscript;
  bool const has_postscript =
      footer_end > 0 &&
      postscript.ParseFromArray(file.read({footer_end, postscript_size}).data(), static_cast<int>(postscript_size)) &&
      postscript.has_footer_size() && postscript.footer_size() < static_cast<uint64_t>(footer_end) &&
      (!postscript.has_magic() || postscript.magic() == "ORC");
  require(has_postscript, "the file is cut short or damaged: it does not end with an ORC postscript");
  require(postscript.version_size() == 0 || postscript.version(0) == 0,
          "only ORC versions 0.11 and 0.12 are supported");

  block_codec const compression = codec_of(postscript);
  auto const footer_size = static_cast<int64_t>(postscript.footer_size());
  stored_message<proto::Footer> const stored{file, {footer_end - footer_size, footer_size}, compression, "footer"};
  proto::Footer const& footer = *stored;
  require(!footer.has_encryption(), "the file is encrypted, which is not supported");
  return use(footer, compression, footer_end - footer_size);
}

}  // namespace

std::vector<std::string> column_names(source const& file) {
  return with_footer(file, [](proto::Footer const& footer, auto...) { return type_walker{footer}.whole.names(); });
}

file_tail read_tail(source const& file, std::vector<std::string> const& names) {
  return with_footer(file, [&](proto::Footer const& footer, block_codec compression, int64_t content_end) {
    file_tail tail{compression, is_from_java(footer), footer.index_stride()};
    read_columns(footer, names, tail);
    read_stripes(footer, content_end, tail);
    return tail;
  });
}

}  // namespace formats::orc
