name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal --component clippy,rustfmt
          rustup override set "$version"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y gdb lua5.4
      - if: runner.os == 'macOS'
        run: brew install lua
      - run: cargo fmt --all --check
      - run: cargo clippy --locked --workspace --all-targets -- -D warnings
      - run: cargo test --locked --workspace
      - name: Install, and play in an empty folder
        run: |
          cargo install --locked --path host
          cd "$(mktemp -d)"
          boardbench run --boards protein-8 --strict
