#!/usr/bin/env bash
# matrix.sh [PATTERN]: builds strict/ for each row that matches, with compilers from conda-forge. It runs no kernel.
# The toolchains stay in build-matrix/, or in BITSPAN_MATRIX_DIR.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
store=${BITSPAN_MATRIX_DIR:-$here/../../build-matrix}
mkdir -p "$store"
store=$(cd "$store" && pwd)

# nvcc, host compiler, its version, standard, architectures, build type, -rdc
rows="
12.4 g++     11 17 75     Debug   OFF
12.4 clang++ 17 20 80     Release ON
12.9 g++     14 20 100    Release ON
13.2 clang++ 21 17 90     Debug   OFF
13.2 g++     15 20 75;121 Release OFF
"

if ! conda=$(type -P micromamba mamba conda | head -n 1) && [ -z "$conda" ]; then
  echo "matrix.sh needs micromamba, mamba or conda on PATH" >&2
  exit 1
fi

build_row() {
  local nvcc=$1 host=$2 version=$3 standard=$4 architectures=$5 type=$6 rdc=$7
  local tools=$store/nvcc$nvcc-$host$version
  local packages=("cuda-version=$nvcc" cuda-nvcc cuda-nvrtc-dev "${host/++/xx}=$version")
  if [ ! -e "$tools/ready" ]; then
    "$conda" create -q -y -p "$tools" --override-channels -c conda-forge "${packages[@]}" || return
    touch "$tools/ready"
  fi
  PATH=$tools/bin:$PATH CUDAHOSTCXX=$tools/bin/$host cmake --fresh -S "$here/strict" -B "$tools/build" \
    -DCMAKE_CXX_COMPILER="$tools/bin/$host" -DCMAKE_CUDA_COMPILER="$tools/bin/nvcc" -DCMAKE_PREFIX_PATH="$tools" \
    -DCMAKE_BUILD_TYPE="$type" -DCMAKE_CUDA_ARCHITECTURES="$architectures" \
    -DSTANDARD="$standard" -DRDC="$rdc" -DNVRTC=ON &&
    PATH=$tools/bin:$PATH cmake --build "$tools/build"
}

if ! chosen=$(grep -e "${1:-.}" <<<"$rows"); then
  echo "no row matches '$1':$rows" >&2
  exit 1
fi
status=0
while read -r -a row; do
  if build_row "${row[@]}" >"$store/log" 2>&1 </dev/null; then
    echo "ok      ${row[*]}"
  else
    cat "$store/log"
    echo "FAILED  ${row[*]}"
    status=1
  fi
done <<<"$chosen"
exit $status
