name: Packages

# Builds the archive and the wheel for each system, and keeps them with the run. It publishes nothing.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: bash .ci/rust
      - run: bash .ci/package packages
      - name: Install the wheel, and play in an empty folder
        run: |
          python -m pip install packages/*.whl
          cd "$(mktemp -d)"
          boardbench run --boards protein-8 --strict
      - uses: actions/upload-artifact@v4
        with:
          name: boardbench-${{ matrix.os }}
          path: packages/
