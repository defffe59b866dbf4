// SPDX-License-Identifier: Apache-2.0
#include "common/arrow_structs.hpp"

#include <deque>

namespace formats {
namespace {

std::string format_of(data_type type) {
  std::string const unit(1, type.unit == time_unit::milli ? 'm' : type.unit == time_unit::micro ? 'u' : 'n');
  switch (type.id) {
    case type_id::decimal: return "d:" + std::to_string(type.precision) + "," + std::to_string(type.scale);
    case type_id::date: return "tdD";
    case type_id::time: return "tt" + unit;
    case type_id::timestamp: return "ts" + unit + (type.utc ? ":UTC" : ":");
    case type_id::string: return "U";
    case type_id::binary: return "Z";
    case type_id::fixed_binary: return "w:" + std::to_string(type.length);
    case type_id::list: return "+L";
    case type_id::map: return "+m";
    case type_id::structure: return "+s";
    default: return {std::string_view{"nbcsilCSILefg"}.at(static_cast<std::size_t>(type.id))};  // From null to float64.
  }
}

std::vector<void const*> buffers_of(column const& rows) {
  auto const first_byte = [](mask_view bits) -> void const* {
    return bits.is_absent() ? nullptr : reinterpret_cast<uint8_t const*>(bits.words()) + bits.begin_bit() / 8;
  };
  void const* const validity = first_byte(rows.validity);
  if (rows.type.is_text()) return {validity, rows.offsets.data(), rows.data.data()};
  switch (rows.type.id) {
    case type_id::null: return {};
    case type_id::structure: return {validity};
    case type_id::boolean: return {validity, first_byte(rows.booleans)};
    case type_id::list: return {validity, rows.offsets.data()};
    default: return {validity, rows.data.data()};
  }
}

/// What one struct points to. A consumer may move a child away, and release it apart from its parent.
template <class Struct>
struct contents {
  std::string format;
  std::string name;
  std::vector<void const*> buffers;
  std::shared_ptr<table const> rows;
  std::deque<Struct> children;
  std::vector<Struct*> pointers;

  ~contents() {
    for (Struct& child : children) {
      if (child.release != nullptr) child.release(&child);
    }
  }

  static contents& of(Struct& owner) { return *static_cast<contents*>(owner.private_data); }

  static contents& give_to(Struct& owner) {
    owner = {};
    owner.private_data = new contents;
    owner.release = [](Struct* released) {
      delete &of(*released);
      released->release = nullptr;
    };
    return of(owner);
  }

  static Struct& add_child(Struct& owner) {
    contents& own = of(owner);
    own.pointers.push_back(&own.children.emplace_back());
    owner.children = own.pointers.data();
    owner.n_children = std::ssize(own.pointers);
    return own.children.back();
  }
};

struct node {
  ArrowSchema* type;
  ArrowArray* array;

  node add_child() const {
    return {&contents<ArrowSchema>::add_child(*type), &contents<ArrowArray>::add_child(*array)};
  }

  void describe(std::string const& name, bool is_nullable, column const& values,
                std::shared_ptr<table const> rows) const {
    auto& texts = contents<ArrowSchema>::give_to(*type);
    type->format = (texts.format = format_of(values.type)).c_str();
    type->name = (texts.name = name).c_str();
    type->flags = is_nullable ? 2 : 0;
    auto& memory = contents<ArrowArray>::give_to(*array);
    memory.rows = std::move(rows);
    array->buffers = (memory.buffers = buffers_of(values)).data();
    array->n_buffers = std::ssize(memory.buffers);
    array->length = values.size;
    array->null_count = values.type.id == type_id::null ? values.size
                        : values.validity.is_absent()   ? 0
                                                        : values.null_count;
  }
};

}  // namespace

void describe_to_arrow(schema const& fields, std::shared_ptr<table const> const& rows, ArrowSchema& out_schema,
                       ArrowArray& out) {
  std::vector<node> nodes;
  for (int32_t index = 0; index < fields.size(); ++index) {
    field const& own = fields[index];
    bool const is_key = index > 0 && fields[index - 1].type.id == type_id::map;
    nodes.push_back(index == 0 ? node{&out_schema, &out} : nodes[own.parent].add_child());
    nodes.back().describe(own.name, own.nullable && !is_key, rows->columns[index], rows);
    if (own.type.id != type_id::map) continue;
    int64_t const pairs = rows->columns[index + 1].size;  // Arrow has a struct between a map and its two children.
    nodes.back() = nodes.back().add_child();
    nodes.back().describe("entries", false, {.size = pairs, .validity = mask_view::absent(pairs)}, rows);
  }
}

}  // namespace formats
