#!/usr/bin/env bash
# processes.sh SCENARIO: builds and runs a program of processes/, checked and unchecked. It ends with 77 without a GPU.
# CUDACXX is nvcc, and RUN_UNDER may name a tool such as compute-sanitizer.
set -euxo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Unoptimised, so that every inline function leaves a symbol for the linker to choose among.
build() { "$CUDACXX" -std=c++17 -arch=sm_75 -O0 -I"$here/../../include" -DBITSPAN_CHECKED="$checked" "$@"; }

default_streams() {
  build -c "$here/processes/default_streams.cu" -o legacy.o
  build -c "$here/processes/default_streams.cu" -o per_thread.o --default-stream per-thread
  build legacy.o per_thread.o -o legacy_first
  build per_thread.o legacy.o -o per_thread_first
  ${RUN_UNDER:-} ./legacy_first
  ${RUN_UNDER:-} ./per_thread_first
}

two_gpus() {
  build "$here/processes/two_gpus.cu" -o two_gpus -Xlinker --wrap=cudaGetDevice,--wrap=cudaSetDevice,--wrap=cudaLaunchKernel
  ${RUN_UNDER:-} ./two_gpus
}

lifetimes() {
  build -shared -Xcompiler -fPIC,-fno-gnu-unique "$here/processes/plugin.cu" -o first.so
  cp first.so second.so
  build "$here/processes/lifetimes.cu" -o lifetimes -ldl
  ${RUN_UNDER:-} ./lifetimes ./first.so ./second.so
}

for checked in 1 0; do "$1"; done
