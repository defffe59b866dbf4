// SPDX-License-Identifier: Apache-2.0
//
// The key holds a FlatBuffers message in Base64. The numbers in this file are the slots of Message.fbs and Schema.fbs.
#include "parquet/read/arrow_schema.hpp"

#include "common/byte_cursor.hpp"
#include "common/schema.hpp"

#include <absl/strings/escaping.h>

namespace formats::parquet {
namespace {

/// Positions count from the start of the bytes, and 0 stands for a member that is missing.
class message_walk {
 public:
  explicit message_walk(bytes_view bytes) : bytes_{bytes}, loads_left_{4 * bytes.ssize()} {}

  std::vector<arrow_leaf> leaves() {
    int64_t const message = follow(load<int32_t>(0) == -1 ? 8 : 4);  // After its size, and perhaps a mark.
    add_fields(follow(member(follow(member(message, 2)), 1)), 0);
    return failed() ? std::vector<arrow_leaf>{} : leaves_;
  }

 private:
  bool failed() const { return loads_left_ < 0; }

  /// Tables may be shared, so a small message could describe a huge tree. The count of loads rules that out.
  template <class T>
  T load(int64_t at) {
    if (at < 0 || at > bytes_.ssize() - static_cast<int64_t>(sizeof(T))) loads_left_ = 0;
    return --loads_left_ < 0 ? T{} : load_unaligned<T>(bytes_, at);
  }

  int64_t follow(int64_t at) { return at == 0 ? 0 : at + load<uint32_t>(at); }

  int64_t member(int64_t table, int slot) {
    int64_t const slots = table - load<int32_t>(table);
    int const place = 4 + 2 * slot;
    int const offset = place < load<std::uint16_t>(slots) ? load<std::uint16_t>(slots + place) : 0;
    return offset == 0 ? 0 : table + offset;
  }

  /// Returns how many fields the vector has. A map takes two levels.
  int64_t add_fields(int64_t vector, int depth) {
    constexpr uint8_t integer_type = 2;
    if (depth > 2 * max_nesting) loads_left_ = -1;
    int64_t const count = vector == 0 ? 0 : load<uint32_t>(vector);
    for (int64_t i = 0; i < count && !failed(); ++i) {
      int64_t const field = follow(vector + 4 + 4 * i);
      if (add_fields(follow(member(field, 5)), depth + 1) > 0) continue;
      int64_t const type = member(field, 2);
      leaves_.push_back({member(field, 4) != 0, type != 0 && load<uint8_t>(type) == integer_type});
    }
    return count;
  }

  bytes_view bytes_;
  int64_t loads_left_;
  std::vector<arrow_leaf> leaves_;
};

}  // namespace

std::vector<arrow_leaf> arrow_leaves(key_values const& metadata) {
  std::string bytes;
  if (!absl::Base64Unescape(find_key(metadata, "ARROW:schema").value_or(""), &bytes)) return {};
  return message_walk{view_as<uint8_t const>(view_of(bytes))}.leaves();
}

}  // namespace formats::parquet
