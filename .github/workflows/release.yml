# A tag such as v0.2.0 makes a draft release with a wheel and an archive for each processor.
# Started by hand, it only builds and tries them.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, arch: x86_64 }
          - { runner: ubuntu-24.04-arm, arch: aarch64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Build the wheel against glibc 2.28
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.arch }}
          manylinux: "2_28"
          rust-toolchain: stable
          args: --release --out wheels
      - name: Install the wheel, and judge with it
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install --no-index wheels/*.whl
          export PATH="$RUNNER_TEMP/venv/bin:$PATH"
          [[ $GITHUB_REF_TYPE != tag || $(callbluff --version) == "callbluff ${GITHUB_REF_NAME#v}" ]]
          callbluff judge bluff solutions/bluff/accepted/depth_first.c
          callbluff fuzz froggie solutions/froggie/accepted/simulation.py --time 3
      - name: Pack the same binary as an archive
        env:
          NAME: callbluff-${{ matrix.arch }}-linux
        run: |
          mkdir dist "$NAME"
          cp -r "$RUNNER_TEMP/venv/bin/callbluff" README.md LICENSE docs "$NAME"
          tar -czf "dist/$NAME.tar.gz" "$NAME"
          cp wheels/*.whl dist
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.arch }}
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Make a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.whl *.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *.whl *.tar.gz SHA256SUMS
