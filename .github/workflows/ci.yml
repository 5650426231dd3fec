name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  quick:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/rust
      - if: runner.os == 'Linux'
        name: Allow the user namespaces that some tests need, and that Ubuntu forbids
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os == 'Linux'
        run: bash .ci/tools
      - if: runner.os == 'macOS'
        run: brew install lua
      - run: bash .ci/run quick
      - name: Install, and play in an empty folder
        run: |
          cargo install --locked --path host
          cd "$(mktemp -d)"
          boardbench run --boards protein-8 --strict

  complete:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    container:
      image: rust:bookworm
      # Slurm and some tests make namespaces and mounts, and killed solvers leave orphans to reap.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v4
        with:
          # `.ci/install` clones this checkout, which must not be shallow.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/rust
      - run: bash .ci/run
