# The library's tests and the self-check on each system's own back end. .ci/run does the rest on Linux.
name: systems

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y mesa-vulkan-drivers
      - run: rustup update stable
      - run: cargo run --locked -- doctor
      - if: ${{ !cancelled() }}
        run: cargo test --locked --lib
