name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
      - name: Make the environment
        run: uv venv --python 3.13 .venv
      - name: Let the downloaded Chromium start its sandbox
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Add the loopback addresses that stand for other sites
        if: runner.os == 'macOS'
        run: for last in 2 3 4 5 6 7 8 9; do sudo ifconfig lo0 alias "127.0.0.$last" up; done
      - run: scripts/test -rs
