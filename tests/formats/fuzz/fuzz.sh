#!/bin/sh
# SPDX-License-Identifier: Apache-2.0
#
# usage: fuzz.sh parquet|orc|snappy [LIBFUZZER_FLAG...]
# Builds one fuzzer with the packages of ./dev, and runs it for 20 minutes under ASan and UBSan. The corpus
# and any finding stay in FUZZ_BUILD (default: build/fuzz).
set -eu
format=${1:?usage: fuzz.sh parquet|orc|snappy [LIBFUZZER_FLAG...]}
shift
cd "$(dirname "$0")/../../.."
PATH=$PWD/.deps/bin:$PATH
build=${FUZZ_BUILD:-build/fuzz}

cmake --preset dev -B "$build" -DBITSPAN_BUILD_BENCHMARKS=OFF -DBITSPAN_WARNINGS_AS_ERRORS=OFF \
  -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_CXX_FLAGS=-fsanitize=fuzzer-no-link
cmake --build "$build" --target "fuzz_$format"
python -B tests/formats/fuzz/write_seeds.py "$build/corpus"
mkdir -p "$build/corpus/$format"
exec "$build/bin/fuzz_$format" -max_total_time=1200 -max_len=4096 -timeout=20 -malloc_limit_mb=512 \
  -artifact_prefix="$build/" "$@" "$build/corpus/$format"
