#!/usr/bin/env bash
# routes.sh ROUTE: builds and runs a consumer outside the checkout, by one of the routes of docs/install.md.
# The tools come from CMAKE, CPACK, CXX and CUDACXX, and the project's version from VERSION.
set -euxo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$here/consumer" "$here/two_copies" "$work"
cd "$work"
unset CMAKE_BUILD_TYPE

configure_bitspan() {
  "$CMAKE" -S "$root" -B bitspan-build -DBITSPAN_BUILD_TESTS=OFF -DBITSPAN_BUILD_EXAMPLES=OFF
}

# Without a GPU the program starts, and ends with 77.
run_on_gpu() { "$1" || [ $? = 77 ]; }

consume() {
  "$CMAKE" -S consumer -B build "$@"
  "$CMAKE" --build build
  build/on_host
  if [ -e build/on_gpu ]; then run_on_gpu build/on_gpu; fi
  "$CMAKE" --install build --prefix installed
  [ ! -e installed ]
}

installed() {
  configure_bitspan
  "$CMAKE" --install bitspan-build --prefix first
  mv first "moved prefix"
  consume -DROUTE=package -DWITH_CUDA=ON -DWANTED_VERSION=0.1 -DCMAKE_PREFIX_PATH="$work/moved prefix"
  if "$CMAKE" -S consumer -B build -DWANTED_VERSION=0.99 2>refusal; then return 1; fi
  grep "version: $VERSION" refusal
}

archive() {
  configure_bitspan
  "$CPACK" --config bitspan-build/CPackConfig.cmake
  tar xf "bitspan-build/bitspan-$VERSION.tar.gz"
  rm -r bitspan-build
  diff -r "$root/include" "bitspan-$VERSION/include"
  cmp "$root/LICENSE" "bitspan-$VERSION/share/doc/bitspan/LICENSE"
  consume -DROUTE=package -DWITH_CUDA=ON -DCMAKE_PREFIX_PATH="$work/bitspan-$VERSION"
}

fetch() {
  git init -q repository
  cp -r "$root"/{CMakeLists.txt,LICENSE,benchmarks,cmake,examples,include,tests} repository
  git -C repository add .
  git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgSign=false commit -qm Release
  git -C repository -c tag.gpgSign=false tag release
  consume -DROUTE=fetch -DWITH_CUDA=ON -DBITSPAN_SOURCE="file://$work/repository"
}

# PYTHON has scikit-build-core. The package is built from a copy, and used when that is gone.
pip() {
  mkdir checkout
  cp -r "$root"/{CMakeLists.txt,LICENSE,README.md,cmake,include,pyproject.toml,python} checkout
  "$PYTHON" -m pip install --quiet --no-index --no-build-isolation --target site ./checkout
  rm -r checkout
  ask() { PYTHONPATH=site "$PYTHON" -c "import bitspan; print(bitspan.$1())"; }
  [ -d "site/bitspan-$VERSION.dist-info" ]
  diff -r "$root/include" "$(ask get_include)"
  consume -DROUTE=package -Dbitspan_DIR="$(ask get_cmake_dir)"
}

subdirectory() { consume -DROUTE=subdirectory -DWITH_CUDA=ON -DBITSPAN_SOURCE="$root"; }

# Any attempt to find the toolkit or to enable CUDA fails.
plain_cxx() {
  CUDACXX=false consume -DROUTE=subdirectory -DBITSPAN_SOURCE="$root" -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON
}

copied() {
  mkdir vendor
  cp -r "$root/include/bitspan" vendor
  "$CXX" -std=c++17 -Ivendor consumer/on_host.cpp -o on_host
  ./on_host
  "$CUDACXX" -std=c++17 -arch=sm_75 -Ivendor consumer/on_gpu.cu -o on_gpu
  run_on_gpu ./on_gpu
}

words_alone() {
  mkdir -p vendor/bitspan
  cp "$root/include/bitspan/words.hpp" vendor/bitspan
  "$CXX" -std=c++17 -Ivendor consumer/words_alone.cpp -o by_cxx
  ./by_cxx
  "$CUDACXX" -std=c++17 -arch=sm_75 -Ivendor -x cu consumer/words_alone.cpp -o by_nvcc
  ./by_nvcc
}

# Unoptimised, so that every inline function leaves a symbol.
two_copies() {
  local abi=v${VERSION//./_}
  cp -r "$root/include" other
  sed -i "s/$abi/v99_0_0/" other/bitspan/words.hpp
  plugin() {
    "$CUDACXX" -std=c++17 -arch=sm_75 -O0 -shared -Xcompiler -fPIC -DPLUGIN="$1" -I"$2" -DBITSPAN_CHECKED="$3" \
      two_copies/plugin.cu -o "lib$1.so"
    nm --extern-only --defined-only --format=just-symbols "lib$1.so" | grep bitspan | sort -u >"$1.symbols"
    grep -q "bitspan${#4}$4" "$1.symbols"
  }
  plugin checked "$root/include" 1 "${abi}_checked"
  plugin unchecked "$root/include" 0 "$abi"
  plugin other_version other 1 v99_0_0_checked
  sort ./*.symbols | uniq -d | diff /dev/null -
  "$CXX" two_copies/main.cpp -L. -lchecked -lunchecked -lother_version -Wl,-rpath,"$work" -o together
  ./together
}

mixed_flags() {
  grep -qw avx2 /proc/cpuinfo || exit 77
  "$CXX" -std=c++17 -I"$root/include" -c consumer/mixed_flags.cpp -o plain.o
  for flag in -mavx2 -march=native; do
    "$CXX" -std=c++17 -I"$root/include" -c consumer/mixed_flags.cpp -o wide.o "$flag"
    "$CXX" plain.o wide.o -o plain_first
    "$CXX" wide.o plain.o -o wide_first
    ./plain_first
    ./wide_first
  done
}

"$1"
