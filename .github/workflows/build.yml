name: build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0
  CARGO_PROFILE_DEV_DEBUG: "false"
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      # Tests compare files with the text that they expect.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: cargo test --workspace

  packages:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - name: Build the command
        run: cargo install --locked --path crates/stategraph-cli --root dist/command
      - name: Build the bindings
        run: |
          for binding in c unity godot; do
            cargo run --locked -p stategraph-pack -- "$binding" "dist/$binding"
          done
      # An artifact keeps no file's mode, and an archive does.
      - run: tar -czf stategraph.tar.gz -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: stategraph-${{ runner.os }}-${{ runner.arch }}
          path: stategraph.tar.gz
