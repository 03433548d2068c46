# Builds and tries every package for a tag such as v0.2.0, and attaches them to a draft of its release.
name: release

on:
  push:
    tags: ["v[0-9]+.*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      matrix:
        include:
          - { system: linux-x86_64, os: ubuntu-latest }
          - { system: linux-aarch64, os: ubuntu-latest }
          - { system: windows-x86_64, os: ubuntu-latest }
          - { system: macos-universal, os: macos-latest }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      SYSTEM: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable
      - name: Check that the tag is the crate's version
        run: test "v$(cargo pkgid | sed 's/.*[#@]//')" = "$GITHUB_REF_NAME"
      - run: scripts/package "$SYSTEM"
      - if: runner.os == 'Linux'
        run: scripts/test-packages "$SYSTEM"
      - if: runner.os == 'macOS'
        name: Try the application in the disk image
        run: |
          hdiutil attach -mountpoint image target/packages/*.dmg
          codesign --verify image/Sporelife.app
          lipo image/Sporelife.app/Contents/MacOS/sporelife -verify_arch x86_64 arm64
          python3 scripts/check_soups.py cpu image/Sporelife.app/Contents/MacOS/sporelife
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.system }}
          path: target/packages

  draft:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: cat ./*.sha256 >SHA256SUMS && rm ./*.sha256 && sha256sum --check SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag ./*
        env:
          GH_TOKEN: ${{ github.token }}
