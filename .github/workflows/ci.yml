name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # All suites, the MinGW build under Wine among them, on the system that the scripts are made for.
  linux:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  # The runner has no GPU, so Direct3D 12 is Windows' own software device.
  msvc:
    runs-on: windows-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: ilammy/msvc-dev-cmd@v1
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: tools
          create-args: glslang
          init-shell: powershell
      - run: cmake -S . -B build-windows -G Ninja -DCMAKE_C_COMPILER=cl -DCMAKE_CXX_COMPILER=cl -DVISOR_BUILD_TESTS=ON
      - run: cmake --build build-windows
      - run: ctest --test-dir build-windows --output-on-failure --no-tests=error
