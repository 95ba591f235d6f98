# Builds a release for each platform, and keeps the files with the run. It publishes nothing.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The container's glibc is the oldest that ONNX Runtime's own wheels run on.
          - { os: ubuntu-latest, container: quay.io/pypa/manylinux_2_28_x86_64, python: python3.12 }
          - { os: macos-latest, python: python3 }
          - { os: windows-latest, python: python }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      PYTHON: ${{ matrix.python }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - run: .ci/release dist
      - name: Try the wheel
        run: |
          "$PYTHON" -m venv "$RUNNER_TEMP/trial"
          source "$RUNNER_TEMP"/trial/*/activate
          pip install dist/*.whl
          termbridge demo
          python -c 'import termbridge'
      - uses: actions/upload-artifact@v4
        with:
          name: termbridge-${{ matrix.os }}
          path: dist
