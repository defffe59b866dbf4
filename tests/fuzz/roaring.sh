#!/bin/sh
# SPDX-License-Identifier: Apache-2.0
#
# usage: roaring.sh [LIBFUZZER_FLAG...]
# Fuzzes from_roaring for ten minutes under ASan and UBSan, with the packages of ./dev. The corpus and any finding stay
# in build/fuzz-roaring.
set -eu
cd "$(dirname "$0")/../.."
build=build/fuzz-roaring
mkdir -p "$build/corpus"
.deps/bin/clang++-22 -std=c++20 -O1 -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -Iinclude \
  -isystem .deps/include tests/fuzz/roaring.cpp -L.deps/lib -Wl,-rpath,"$PWD/.deps/lib" -lroaring -o "$build/fuzz"
# A bitset is too long to find by chance: this one has 32,768 members.
{ printf '\0\0\072\060\0\0\1\0\0\0\0\0\377\177\020\0\0\0'; head -c 8192 /dev/zero | tr '\0' U; } >"$build/corpus/bitset"
exec "$build/fuzz" -max_total_time=600 -max_len=9000 -use_value_profile=1 -artifact_prefix="$build/" "$@" "$build/corpus"
