# The checks of .ci/run, except .ci/requests, which needs a local model server and the providers' SDKs.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.script }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        script: [lint, test, sanitize, package, cli]
    steps:
      - uses: actions/checkout@v7
        with:
          # .ci/package and .ci/cli use this checkout by its git URL.
          fetch-depth: 0
      # The crates' rust-version. The expected rustc messages in the diagnostics tests are also from this release.
      - run: rustup toolchain install 1.100 --profile default && rustup default 1.100
      - run: bash .ci/${{ matrix.script }}
