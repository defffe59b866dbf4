#!/usr/bin/env bash
# matrix.sh [PATTERN]: builds strict/ for each row that matches, with compilers from conda-forge, or runs the host tests
# for aarch64 under QEMU. It runs no kernel. The toolchains stay in build-matrix/, or in BITSPAN_MATRIX_DIR. If
# CATCH2_SOURCE names a copy of Catch2, none is fetched.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
store=${BITSPAN_MATRIX_DIR:-$here/../../build-matrix}
mkdir -p "$store"
store=$(cd "$store" && pwd)

# nvcc, host compiler, its version, standard, architectures, build type, -rdc. `clang` compiles the CUDA code itself.
rows="
12.4 g++     11 17 75     Debug   OFF
12.4 clang++ 17 20 80     Release ON
12.9 g++     14 20 100    Release ON
13.2 clang++ 21 17 90     Debug   OFF
13.2 g++     15 20 75;121 Release OFF
clang clang++ 22 17 80    Release OFF
aarch64 g++  15
"

if ! conda=$(type -P micromamba mamba conda | head -n 1) && [ -z "$conda" ]; then
  echo "matrix.sh needs micromamba, mamba or conda on PATH" >&2
  exit 1
fi

# install FOLDER PACKAGE...
install() {
  [ -e "$1/ready" ] || { "$conda" create -q -y -p "$1" --override-channels -c conda-forge "${@:2}" && touch "$1/ready"; }
}

test_aarch64() {
  local tools=$store/aarch64-g++$1
  install "$tools" "gxx_linux-aarch64=$1" qemu-execve-aarch64 &&
    cmake --fresh -S "$here/aarch64" -B "$tools/build" -G Ninja -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
      -DCMAKE_CXX_COMPILER="$tools/bin/aarch64-conda-linux-gnu-g++" -DFETCHCONTENT_TRY_FIND_PACKAGE_MODE=NEVER \
      -DFETCHCONTENT_SOURCE_DIR_CATCH2="${CATCH2_SOURCE:-}" -DCMAKE_CROSSCOMPILING_EMULATOR="$tools/bin/qemu-execve-aarch64" &&
    cmake --build "$tools/build" --parallel "$(nproc)" &&
    ctest --test-dir "$tools/build" --parallel "$(nproc)" --output-on-failure
}

build_row() {
  if [ "$1" = aarch64 ]; then test_aarch64 "$3"; return; fi
  local nvcc=$1 host=$2 version=$3 standard=$4 architectures=$5 type=$6 rdc=$7
  local tools=$store/nvcc$nvcc-$host$version
  local packages=("${host/++/xx}=$version" "cuda-version=$nvcc" cuda-nvcc cuda-nvrtc-dev)
  local cuda=(-DCMAKE_CUDA_COMPILER="$tools/bin/nvcc" -DNVRTC=ON)
  if [ "$nvcc" = clang ]; then # It takes the machine's own toolkit.
    packages=("${packages[0]}")
    cuda=(-DCMAKE_CUDA_COMPILER="$tools/bin/clang++")
  fi
  install "$tools" "${packages[@]}" &&
    PATH=$tools/bin:$PATH CUDAHOSTCXX=$tools/bin/$host cmake --fresh -S "$here/strict" -B "$tools/build" \
      -DCMAKE_CXX_COMPILER="$tools/bin/$host" "${cuda[@]}" -DCMAKE_PREFIX_PATH="$tools" -DCMAKE_BUILD_TYPE="$type" \
      -DCMAKE_CUDA_ARCHITECTURES="$architectures" -DSTANDARD="$standard" -DRDC="$rdc" &&
    PATH=$tools/bin:$PATH cmake --build "$tools/build" --parallel "$(nproc)"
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
