#!/usr/bin/env bash
# Each folder of include/bitspan is a layer, and may include only itself and the layers before it.
set -euo pipefail
cd "$(dirname "$0")/../../include/bitspan"
layers=(words.hpp views access executors expressions engines algorithms extras testing)

layer_of() {
  for i in "${!layers[@]}"; do
    if [[ $1 == "${layers[i]}" || $1 == "${layers[i]}"/* ]]; then echo "$i" && return; fi
  done
  echo "$1 is in no layer" >&2
  return 1
}

status=0
for file in words.hpp $(find . -mindepth 2 -type f -printf '%P\n'); do
  own=$(layer_of "$file")
  for included in $(sed -n 's/^#include "\(.*\)"/\1/p' "$file"); do
    target=$(realpath --relative-to=. "$(dirname "$file")/$included")
    other=$(layer_of "$target")
    if ((other > own)); then
      echo "$file includes $target, of a later layer"
      status=1
    fi
  done
done
exit $status
