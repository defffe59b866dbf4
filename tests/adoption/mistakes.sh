#!/usr/bin/env bash
# Compiles mistakes.cu once as it is, and once for each mistake, whose first error must match. CUDACXX is nvcc.
set -euo pipefail
cd "$(dirname "$0")"
compile() { "$CUDACXX" -std=c++17 --extended-lambda -arch=sm_75 -I../../include -DMISTAKE="$1" -ptx -o /dev/null mistakes.cu 2>&1; }

compile 0
mistakes=$(sed -n 's|^#.*if MISTAKE == \([0-9]*\) *// |\1 |p' mistakes.cu)
while read -r number pattern; do
  echo "mistake $number: $pattern"
  if output=$(compile "$number") || ! grep -m 1 error <<<"$output" | grep -q "$pattern"; then
    echo "expected that error first, but got: $output"
    exit 1
  fi
done <<<"$mistakes"

# nvcc cannot see this one, so the program must say what ended it.
program=$(mktemp)
trap 'rm -f "$program"' EXIT
"$CUDACXX" -std=c++17 -O2 -arch=sm_75 -I../../include processes/device_functor.cu -o "$program"
output=$("$program" 2>&1) && exit 1
grep "bitspan: a callable given to host ended the process" <<<"$output"
