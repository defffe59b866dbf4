#!/usr/bin/env bash
# Puts a fault into a copy of the GPU's access code, and requires that gpu_copy.cpp fails with it, with no GPU and
# none of the library's checks. CXX is the compiler.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
ulimit -c 0

# status_with FILE FROM TO: how the test ends when that text of a header is replaced.
status_with() {
  cp -r "$here/../../include" "$work"
  local header=$work/include/bitspan/$1 text
  text=$(<"$header")
  [[ $text == *"$2"* ]] || { echo "$1 no longer holds: $2" >&2 && exit 1; }
  echo "${text/"$2"/"$3"}" >"$header"
  "$CXX" -std=c++20 -O0 -fsanitize=address -DNDEBUG -I"$work/include" "$here/gpu_copy.cpp" -o "$work/test" || exit 1
  status=0
  "$work/test" 2>/dev/null || status=$?
}

mutant() {
  status_with "${@:2}"
  echo "$1: status $status"
  [[ $status != 0 ]]
}

status_with access/policy.hpp "halo = alignment<Unit>" "halo = alignment<Unit>"
[[ $status == 0 ]]
mutant "no halo" access/policy.hpp "halo = alignment<Unit>" "halo = 0"
mutant "the inside ends a word late" access/cut.hpp "size - halo - inside_begin" "size - halo + EdgeBits - inside_begin"
mutant "the last edge begins a word late" access/cut.hpp "i + inside_words()" "i + inside_words() + 1"
mutant "the first edge ends a word early" access/cut.hpp "words.start(i) < inside_begin" "words.start(i + 1) < inside_begin"
