// SPDX-License-Identifier: Apache-2.0
#include "parquet/read/layout.hpp"

#include "common/error.hpp"
#include "parquet/levels.hpp"
#include "parquet/parquet.hpp"
#include "parquet/read/arrow_schema.hpp"

#include <algorithm>

namespace formats::parquet {
namespace {

/// Walks the schema's elements, which are in pre-order. `schema::add` bounds the depth of the recursion.
class schema_walk {
 public:
  struct origin {
    field_levels levels;
    int32_t chunk = -1;  // Of a leaf.
    leaf_type stored;
  };

  schema fields;
  std::vector<origin> origins{1};
  int32_t chunks = 0;

  explicit schema_walk(footer const& file) : elements_{file.elements}, spark_{file.notes.metadata} {
    fields.notes() = file.notes;
    fields.notes_of(0).id = peek().notes.id;
    add_children(0, take(), {});
    require(next_ == elements_.size(), "the schema is damaged: it has elements outside its root");
    if (auto const leaves = arrow_leaves(file.notes.metadata); std::ssize(leaves) == chunks) add_arrow_notes(leaves);
  }

 private:
  void add_arrow_notes(std::vector<arrow_leaf> const& leaves) {
    for (int32_t index = 1; index < fields.size(); ++index) {
      if (origins[index].chunk < 0) continue;
      arrow_leaf const leaf = leaves[origins[index].chunk];
      parquet_notes& notes = fields.notes_of(index).parquet;
      if (leaf.is_dictionary && fields[index].type.is_text()) notes.categories = std::make_shared<text_list const>();
      // Polars keeps integers of 128 bits in these.
      if (leaf.is_integer && fields[index].type.id == type_id::fixed_binary) notes.is_unordered = true;
    }
  }

  schema_element const& peek() const {
    require(next_ < elements_.size(), "the schema is damaged: a group lacks some of its fields");
    return elements_[next_];
  }

  schema_element const& take() {
    schema_element const& element = peek();
    ++next_;
    return element;
  }

  int32_t add(int32_t parent, std::string const& name, data_type type, bool nullable, field_levels at,
              field_notes notes) {
    origins.push_back({at, -1, {}});
    return fields.add(parent, name, type, nullable, std::move(notes));
  }

  /// LIST and MAP are written anew, to suit the standard layout. A newer annotation, such as VARIANT, is kept.
  int32_t add_group(int32_t parent, schema_element const& group, type_id id, bool nullable, field_levels at) {
    bool const keeps = group.notes.parquet.says_more;
    return add(parent, group.name, {id}, nullable, at, keeps ? group.notes : field_notes{group.notes.id});
  }

  void add_children(int32_t parent, schema_element const& group, field_levels at) {
    for (int32_t child = 0; child < group.children; ++child) {
      schema_element const& element = take();
      if (element.repeats == repetition::repeated) {  // Without a LIST above it, this is a list by itself.
        int32_t const list = add(parent, element.name, {type_id::list}, false, at, {element.notes.id});
        add_value(list, element, false, at.repeated());
        fields.notes_of(list + 1).id.reset();
      } else {
        bool const nullable = element.repeats == repetition::optional;
        add_value(parent, element, nullable, nullable ? at.optional() : at);
      }
    }
  }

  /// The element as a type, once its own repetition has been accounted for.
  void add_value(int32_t parent, schema_element const& element, bool nullable, field_levels at) {
    if (element.children == 0) return add_leaf(parent, element, nullable, at);
    bool const wraps = element.children == 1 && peek().repeats == repetition::repeated;
    if (wraps && element.logical.kind == logical_type::list) {
      return add_elements(add_group(parent, element, type_id::list, nullable, at), element.name, at.repeated());
    }
    if (wraps && element.logical.kind == logical_type::map && (peek().children == 1 || peek().children == 2)) {
      schema_element const& pair = take();
      type_id const id = pair.children == 2 ? type_id::map : type_id::list;  // Keys alone are a list.
      return add_entries(add_group(parent, element, id, nullable, at), pair, at.repeated());
    }
    add_children(add_group(parent, element, type_id::structure, nullable, at), element, at);
  }

  /// In the legacy layouts of LogicalTypes.md, the repeated field is itself the element.
  void add_elements(int32_t list, std::string const& list_name, field_levels at) {
    schema_element const& repeated = take();
    bool const legacy = repeated.children != 1 || peek().repeats == repetition::repeated || repeated.name == "array" ||
                        repeated.name == list_name + "_tuple";
    legacy ? add_value(list, repeated, false, at) : add_entries(list, repeated, at);
  }

  void add_entries(int32_t parent, schema_element const& repeated, field_levels at) {
    fields.notes_of(parent).parquet.group_id = repeated.notes.id;
    add_children(parent, repeated, at);
  }

  void add_leaf(int32_t parent, schema_element const& element, bool nullable, field_levels at) {
    leaf_type stored{.refusal = "a group without fields is not supported"};
    if (element.type) stored = type_of(element, *element.type, spark_);
    add(parent, element.name, stored.type, nullable || stored.type.id == type_id::null, at,
        leaf_notes(element, stored, spark_));
    origins.back() = {at, element.type ? chunks++ : -1, std::move(stored)};
  }

  std::vector<schema_element> const& elements_;
  spark_keys spark_;
  std::size_t next_ = 0;
};

int32_t test_index(leaf_layout& leaf, level_test test) {
  auto const index = std::ranges::find(leaf.tests, test) - leaf.tests.begin();
  if (index == std::ssize(leaf.tests)) leaf.tests.push_back(test);
  return static_cast<int32_t>(index);
}

leaf_layout describe_leaf(projection const& chosen, schema_walk const& whole, int32_t index) {
  auto const& [levels, chunk, stored] = whole.origins[chosen.origin[index]];
  if (!stored.refusal.empty()) fail("column ", chosen.fields.path(index), ": ", stored.refusal);
  leaf_layout leaf{chunk, stored, {levels.repetition, levels.valid}, 0, {level_test{}}, {}};
  leaf.value_test = test_index(leaf, leaf.top);

  path_step step{index, true};
  while (step.field > 0) {
    field const& here = chosen.fields[step.field];
    field_levels const at = whole.origins[chosen.origin[step.field]].levels;
    step.elements = step.entries;
    step.entries = test_index(leaf, {at.repetition, at.entry});
    step.valid = step.owned && here.nullable ? test_index(leaf, {at.repetition, at.valid}) : step.entries;
    leaf.path.push_back(step);
    step.owned = step.owned && here.parent == step.field - 1;
    step.field = here.parent;
  }
  std::ranges::reverse(leaf.path);
  return leaf;
}

}  // namespace

std::vector<std::string> column_names(source const& file) { return schema_walk{read_footer(file)}.fields.names(); }

file_layout layout_of(footer const& file, std::vector<std::string> const& columns) {
  schema_walk const whole{file};
  for (row_group const& group : file.row_groups) {
    require(std::ssize(group.chunks) == whole.chunks, "the footer is damaged: a row group has ", group.chunks.size(),
            " columns, and the schema ", whole.chunks);
  }
  // No page would ever contradict such a claim.
  require(whole.chunks > 0 || file.rows <= std::numeric_limits<int32_t>::max(), "the footer is damaged: it claims ",
          file.rows, " rows of no columns");

  projection chosen = project(whole.fields, columns);
  std::vector<leaf_layout> leaves;
  for (int32_t index = 1; index < chosen.fields.size(); ++index) {
    if (chosen.fields[index].children.empty()) leaves.push_back(describe_leaf(chosen, whole, index));
  }
  return {std::move(chosen.fields), std::move(leaves)};
}

}  // namespace formats::parquet
