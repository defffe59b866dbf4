name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.command }}
    runs-on: ubuntu-24.04
    container: nvidia/cuda:13.0.1-devel-ubuntu24.04 # The runner has no GPU, so tests that need one are skipped.
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        # The compilers come in parts, which each fit on a runner's disk.
        command: [.ci/run, ./dev matrix ^12, ./dev matrix ^13, "./dev matrix ^[ac]"]
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          generate-run-shell: false
      - run: ${{ matrix.command }}
