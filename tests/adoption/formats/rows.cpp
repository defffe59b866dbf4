// SPDX-License-Identifier: Apache-2.0
//
// Counts the rows of a Parquet file. It compiles only in its consumer project (lint: skip).
#include <parquet/parquet.hpp>

int main(int, char** argv) {
  formats::host_memory space;
  formats::file_source const file{argv[1]};
  return formats::parquet::on_host::open_reader(space, file)->read_chunk().rows() > 0 ? 0 : 1;
}
