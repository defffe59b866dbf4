// SPDX-License-Identifier: Apache-2.0
//
// Lets test_arrow.py read a file's chunks through the Arrow C Device interface.
#include "common/arrow_export.hpp"
#include "common/arrow_structs.hpp"
#include "transcode/sides.hpp"

namespace {

formats::side const& side_of(bool on_gpu) {
  static formats::side const* sides[2]{};  // They outlive every chunk that Python holds.
  if (sides[on_gpu] == nullptr) sides[on_gpu] = new formats::side{on_gpu, false};
  return *sides[on_gpu];
}

}  // namespace

/// Calls `take` with each chunk, and with the address of its first column's own values. Returns an error, or null.
extern "C" char const* read_chunks(char const* path, bool on_gpu, std::int64_t first_row, int wide_unit,
                                   void (*take)(ArrowSchema*, ArrowDeviceArray*, void const*)) try {
  using namespace formats;
  side const& where = side_of(on_gpu);
  file_source const file{path};
  auto const from = where.open_reader(format_of(file), file, {.first_row = first_row, .output_limit = 1 << 20});
  while (from->has_next()) {
    ArrowSchema type{};
    ArrowDeviceArray array{};
    table chunk = from->read_chunk();
    void const* const values = chunk.columns[1].data.data();
    (on_gpu ? on_device::export_to_arrow : on_host::export_to_arrow)(where.space(), from->fields(), std::move(chunk),
                                                                     &type, &array, static_cast<time_unit>(wide_unit));
    take(&type, &array, values);
    if (type.release != nullptr) type.release(&type);
    if (array.array.release != nullptr) array.array.release(&array.array);
  }
  return nullptr;
} catch (std::exception const& error) {
  static std::string message;
  return (message = error.what()).c_str();
}

extern "C" std::int64_t bytes_in_use(bool on_gpu) { return side_of(on_gpu).space().bytes_in_use(); }
