// SPDX-License-Identifier: Apache-2.0
//
// Puts encoded streams in a file, with the row indexes, stripe footers and file tail around them.
#pragma once

#include "common/io.hpp"
#include "orc/write/plan.hpp"

namespace formats::orc {

class file_builder {
 public:
  /// Writes the header. Throws a format_error for a codec or a type that ORC does not have.
  file_builder(sink& file, schema const& fields, codec compression);
  ~file_builder();

  void add_stripes(memory& space, encode_plan const& plan, encoded_streams const& streams);
  void finish(key_values const& pairs);

 private:
  struct tail;

  void write(bytes_view bytes);

  sink& file_;
  schema fields_;
  codec compression_;
  int64_t size_ = 0;
  std::unique_ptr<tail> tail_;
};

}  // namespace formats::orc
