name: Test and publish

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

# A run on main is left to finish, so that a deployment is never cut off.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian 12, as root: what .ci/run is written for.
    container: node:20-bookworm
    timeout-minutes: 45
    env:
      FRAMEWISE_CACHE: /opt/framewise
    steps:
      - uses: actions/checkout@v7
        with:
          # tests/released takes each released commit from the history.
          fetch-depth: 0
      - name: Let git read a checkout that the runner's user owns
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - uses: actions/cache@v6
        with:
          path: ${{ env.FRAMEWISE_CACHE }}
          key: toolchain-${{ hashFiles('tools/toolchain/**') }}
      - run: .ci/run
      - run: npm run build:site
      - uses: actions/upload-pages-artifact@v5
        if: github.event_name == 'push'
        with:
          path: web/playground/dist

  # Wine, emulators and other compilers. Publishing does not wait for these.
  platforms:
    runs-on: ubuntu-latest
    container: node:20-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - name: Let git read a checkout that the runner's user owns
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: .ci/run platforms

  # The C library on the systems that .ci/run can only imitate. Nor does it wait for these.
  c-library:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: MSVC, os: windows-latest, shared: "OFF" }
          - { name: MSVC as DLLs, os: windows-latest, shared: "ON" }
          - { name: macOS, os: macos-latest, shared: "OFF" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - run: cmake -B build -DBUILD_SHARED_LIBS=${{ matrix.shared }}
      - run: cmake --build build --config Release --parallel
      - run: ctest --test-dir build --build-config Release --output-on-failure --no-tests=error

  # Needs Settings > Pages > Source to be "GitHub Actions".
  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
