// SPDX-License-Identifier: Apache-2.0
//
// Against Arrow C++: its bitmap functions, and the arrays that it exports.
#include <catch2/catch_test_macros.hpp>

#ifdef TEST_WITH_ARROW
#include <arrow/array.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>
#include <arrow/util/bit_run_reader.h>
#include <arrow/util/bit_util.h>
#include <arrow/util/bitmap_ops.h>

#include <bitspan/bitspan.hpp>

#include "../support/model.hpp"

namespace test {

using namespace bitspan;
namespace theirs = arrow::internal;

TEST_CASE("the verbs agree with Arrow's bitmap functions", "[arrow]") {
  dice random;
  for (int turn = 0; turn < 2000; ++turn) {
    int64_t const n = random.any_scale(20'000);
    auto const left = random.values<uint8_t>(n / 8 + 20);
    auto const right = random.values<uint8_t>(n / 8 + 20);
    auto ours = random.values<uint8_t>(n / 8 + 20);
    auto expected = ours;
    int64_t const i = random.below(80);
    int64_t const j = random.below(80);
    int64_t const k = random.below(80);
    bit_span const a{left, i, i + n};
    bit_span const b{right, j, j + n};
    bit_span const out{ours, k, k + n};
    // Arrow may overwrite the other bits of an edge byte, so only the range is compared.
    auto const agree = [&] { return theirs::BitmapEquals(ours.data(), k, expected.data(), k, n); };
    auto const binary = [&](auto op, auto* function) {
      transform(host, out, op, a, b);
      function(left.data(), i, right.data(), j, n, k, expected.data());
      return agree();
    };
    using function = void(uint8_t const*, int64_t, uint8_t const*, int64_t, int64_t, int64_t, uint8_t*);
    CAPTURE(n, i, j, k);

    REQUIRE(count(host, a) == theirs::CountSetBits(left.data(), i, n));
    REQUIRE(equal(host, a, b) == theirs::BitmapEquals(left.data(), i, right.data(), j, n));
    REQUIRE(binary(bit_and{}, static_cast<function*>(theirs::BitmapAnd)));
    REQUIRE(binary(bit_or{}, static_cast<function*>(theirs::BitmapOr)));
    REQUIRE(binary(bit_xor{}, static_cast<function*>(theirs::BitmapXor)));
    REQUIRE(binary(bit_and_not{}, static_cast<function*>(theirs::BitmapAndNot)));
    copy(host, a, out);
    theirs::CopyBitmap(left.data(), i, n, expected.data(), k);
    REQUIRE(agree());
    transform(host, out, bit_not{}, a);
    theirs::InvertBitmap(left.data(), i, n, expected.data(), k);
    REQUIRE(agree());
    fill(host, out, turn % 2 == 0);
    arrow::bit_util::SetBitsTo(expected.data(), k, n, turn % 2 == 0);
    REQUIRE(agree());

    theirs::BitRunReader reader{left.data(), i, n};
    REQUIRE(std::ranges::all_of(
        runs(a), [&](bit_run run) { return reader.NextRun() == theirs::BitRun{run.end - run.begin, run.value}; }));
  }
}

struct exported {
  ArrowDeviceArray device{};
  ArrowSchema schema{};

  explicit exported(arrow::Array const& array) {
    REQUIRE(arrow::ExportDeviceArray(array, nullptr, &device, &schema).ok());
  }
  exported(exported const&) = delete;
  ~exported() {
    device.array.release(&device.array);
    schema.release(&schema);
  }
};

TEST_CASE("views of an exported array", "[arrow]") {
  dice random;
  auto const values = arrow::Buffer::FromVector(random.values<uint8_t>(100));
  auto const validity = arrow::Buffer::FromVector(random.values<uint8_t>(100));
  for (auto const& nulls : {validity, std::shared_ptr<arrow::Buffer>{}}) {
    arrow::BooleanArray const array{700, values, nulls, arrow::kUnknownNullCount, 13};
    exported const c{array};
    auto const valid = arrow_validity(host, c.device.array, c.schema);
    auto const booleans = arrow_booleans(host, c.device, c.schema);
    REQUIRE(valid.is_absent() == (nulls == nullptr));
    REQUIRE(booleans.words() == values->data());
    REQUIRE(model(valid.begin(), valid.end()) == tabulate(700, [&](int64_t i) { return array.IsValid(i); }));
    REQUIRE(model(booleans.begin(), booleans.end()) == tabulate(700, [&](int64_t i) { return array.Value(i); }));
  }
}

TEST_CASE("arrays whose nulls or booleans are not where they are asked for", "[arrow]") {
  exported const nulls{arrow::NullArray{5}};
  REQUIRE_THROWS_AS(arrow_validity(host, nulls.device, nulls.schema), std::invalid_argument);
  exported numbers{*arrow::MakeArrayOfNull(arrow::int32(), 5).ValueOrDie()};
  REQUIRE(none(host, arrow_validity(host, numbers.device, numbers.schema)));
  REQUIRE_THROWS_AS(arrow_booleans(host, numbers.device, numbers.schema), std::invalid_argument);
  numbers.device.device_type = ARROW_DEVICE_CUDA;
  REQUIRE_THROWS_AS(arrow_validity(host, numbers.device, numbers.schema), std::invalid_argument);
}

}  // namespace test
#else
TEST_CASE("against Arrow", "[arrow]") { SKIP("Arrow C++ is not installed"); }
#endif
