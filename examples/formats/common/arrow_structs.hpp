// SPDX-License-Identifier: Apache-2.0
//
// The structs of Arrow's C interfaces, whose layout its specification fixes, and a table's columns as those.
#pragma once

#include "common/table.hpp"

struct ArrowSchema {
  char const* format;
  char const* name;
  char const* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  void const** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowDeviceArray {
  ArrowArray array;
  std::int64_t device_id;
  std::int32_t device_type;
  void* sync_event;
  std::int64_t reserved[3];
};

namespace formats {

/// The columns must be as Arrow has them: each mask begins with a byte, no timestamp is wide, and a map's `data` is its
/// offsets in 32 bits.
void describe_to_arrow(schema const& fields, std::shared_ptr<table const> const& rows, ArrowSchema& out_schema,
                       ArrowArray& out);

}  // namespace formats
