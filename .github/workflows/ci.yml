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
    timeout-minutes: 90
    env:
      FRAMEWISE_CACHE: /opt/framewise
    steps:
      - uses: actions/checkout@v4
        with:
          # tests/released takes each released commit from the history.
          fetch-depth: 0
      - name: Let git read a checkout that the runner's user owns
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: ${{ env.FRAMEWISE_CACHE }}
          key: toolchain-${{ hashFiles('tools/toolchain/**') }}
      - run: .ci/run
      - run: npm run build:site
      - uses: actions/upload-pages-artifact@v3
        if: github.event_name == 'push'
        with:
          path: web/playground/dist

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
        uses: actions/deploy-pages@v4
