// SPDX-License-Identifier: Apache-2.0
//
// Thrift's compact protocol, written on the host.
#pragma once

#include "common/byte_cursor.hpp"
#include "parquet/format.hpp"

#include <utility>
#include <vector>

namespace formats::parquet {

/// Appends to a vector. Each call that takes an id writes a field of the struct being written.
class thrift_writer {
 public:
  explicit thrift_writer(std::vector<uint8_t>& out) : out_{out} {}

  /// A struct that is not a field: the outermost, or an element of a list. `fields()` writes its fields.
  template <class Fields>
  void structure(Fields fields) {
    int const outer = std::exchange(last_id_, 0);
    fields();
    out_.push_back(0);
    last_id_ = outer;
  }

  template <class Fields>
  void structure(int id, Fields fields) {
    header(id, thrift_type::structure);
    structure(fields);
  }

  /// A struct that is encoded already.
  void encoded_structure(int id, std::string_view bytes) {
    header(id, thrift_type::structure);
    out_.insert(out_.end(), bytes.begin(), bytes.end());
  }

  template <class IntegerOrEnum>
  void i32(int id, IntegerOrEnum value) {
    header(id, thrift_type::i32);
    integer(static_cast<int64_t>(value));
  }

  void i64(int id, int64_t value) {
    header(id, thrift_type::i64);
    integer(value);
  }

  void i8(int id, int value) {
    header(id, thrift_type::i8);
    out_.push_back(static_cast<uint8_t>(value));
  }

  void boolean(int id, bool value) { header(id, value ? thrift_type::yes : thrift_type::no); }

  void text(int id, std::string_view value) {
    header(id, thrift_type::binary);
    text(value);
  }

  /// The elements follow, written by the calls without an id.
  void list(int id, thrift_type elements, int64_t count) {
    header(id, thrift_type::list);
    out_.push_back(static_cast<uint8_t>(smaller(count, 15) << 4 | static_cast<int>(elements)));
    if (count >= 15) varint(count);
  }

  void integer(int64_t value) { varint(zigzag_encode(static_cast<uint64_t>(value))); }

  void text(std::string_view value) {
    varint(value.size());
    out_.insert(out_.end(), value.begin(), value.end());
  }

 private:
  void varint(uint64_t value) {
    uint8_t bytes[varint_size(~uint64_t{0})];
    for (uint8_t const byte : bytes_view{bytes}.first(put_varint(bytes, 0, value))) out_.push_back(byte);
  }

  void header(int id, thrift_type type) {
    int const step = id - std::exchange(last_id_, id);
    bool const is_short = step > 0 && step < 16;
    out_.push_back(static_cast<uint8_t>((is_short ? step << 4 : 0) | static_cast<int>(type)));
    if (!is_short) integer(id);
  }

  std::vector<uint8_t>& out_;
  int last_id_ = 0;
};

}  // namespace formats::parquet
