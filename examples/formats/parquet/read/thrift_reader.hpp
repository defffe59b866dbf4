// SPDX-License-Identifier: Apache-2.0
//
// Thrift's compact protocol, read through a cursor that cannot leave its span.
#pragma once

#include "common/byte_cursor.hpp"
#include "parquet/format.hpp"

#include <string>

namespace formats::parquet {

/// Stands at one value. A value of the wrong type, or bytes that run out, make it fail for good and give zeros.
class thrift_reader {
 public:
  explicit thrift_reader(bytes_view bytes) : in_{bytes} {}

  bool failed() const { return in_.failed(); }
  void fail() { in_.fail(); }
  int64_t position() const { return in_.position(); }

  int64_t i64() {
    thrift_type const type = consume();
    if (type == thrift_type::i8) return static_cast<std::int8_t>(in_.byte());
    if (type < thrift_type::i16 || type > thrift_type::i64) fail();
    return in_.signed_varint();
  }

  template <class IntegerOrEnum = int32_t>
  IntegerOrEnum i32() {
    int64_t const value = i64();
    if (value != static_cast<int32_t>(value)) fail();
    return static_cast<IntegerOrEnum>(static_cast<int32_t>(value));
  }

  bool boolean() {
    thrift_type const type = consume();
    if (type != thrift_type::yes && type != thrift_type::no) fail();
    return type == thrift_type::yes;
  }

  std::string text() {
    bytes_view const bytes = binary();
    return {bytes.begin(), bytes.end()};
  }

  /// Calls `read()`, and returns the bytes that it passed over.
  template <class Read>
  std::string bytes_of(Read read) {
    bytes_view const rest = in_.rest();
    read();
    bytes_view const passed = rest.first(rest.ssize() - in_.remaining());
    return {passed.begin(), passed.end()};
  }

  /// Calls `field(id)` at each field, and skips those that it does not read.
  template <class Field>
  void structure(Field field) {
    enter(thrift_type::structure);
    int64_t id = 0;
    for (uint8_t header = in_.byte(); header != 0; header = in_.byte()) {
      id = header >> 4 != 0 ? id + (header >> 4) : static_cast<std::int16_t>(in_.signed_varint());
      at_ = static_cast<thrift_type>(header & 0x0F);
      if (at_ == thrift_type::stop) fail();
      field(id);
      skip();
    }
    --depth_;
  }

  /// Calls `element()` at each element. Each takes a byte or more, so a false count soon fails.
  template <class Element>
  void list(Element element) {
    enter(thrift_type::list);
    uint8_t const header = in_.byte();
    uint64_t const count = header >> 4 == 15 ? in_.varint() : header >> 4;
    for (uint64_t i = 0; i < count && !failed(); ++i) {
      stand_at_element(header & 0x0F);
      element();
      skip();
    }
    --depth_;
  }

 private:
  static constexpr int deepest = 64;

  thrift_type consume() {
    thrift_type const type = at_;
    at_ = thrift_type::stop;
    return type;
  }

  void enter(thrift_type type) {
    bool const too_deep = ++depth_ > deepest;
    if (consume() != type || too_deep) fail();
  }

  /// Outside a field header, a boolean takes a byte.
  void stand_at_element(int code) {
    at_ = static_cast<thrift_type>(code);
    if (at_ == thrift_type::stop) fail();
    if (at_ == thrift_type::yes || at_ == thrift_type::no) at_ = thrift_type::i8;
  }

  bytes_view binary() {
    if (consume() != thrift_type::binary) fail();
    return in_.take(static_cast<int64_t>(in_.varint()));
  }

  void skip() {
    switch (at_) {
      case thrift_type::stop:
      case thrift_type::yes:
      case thrift_type::no: break;
      case thrift_type::float64: in_.take(8); break;
      case thrift_type::uuid: in_.take(16); break;
      case thrift_type::binary: binary(); break;
      case thrift_type::structure: structure(ignore_field); break;
      case thrift_type::set: at_ = thrift_type::list; [[fallthrough]];
      case thrift_type::list: list(ignore_element); break;
      case thrift_type::map: skip_map(); break;
      default: i64();
    }
    consume();
  }

  void skip_map() {
    enter(thrift_type::map);
    uint64_t const count = in_.varint();
    uint8_t const types = count == 0 ? 0 : in_.byte();
    for (uint64_t i = 0; i < count && !failed(); ++i) {
      for (int const code : {types >> 4, types & 0x0F}) {
        stand_at_element(code);
        skip();
      }
    }
    --depth_;
  }

  static void ignore_field(int64_t /*id*/) {}
  static void ignore_element() {}

  byte_cursor in_;
  thrift_type at_ = thrift_type::structure;  // `stop` once the value has been read.
  int depth_ = 0;
};

}  // namespace formats::parquet
