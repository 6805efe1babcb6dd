# Copy this to .github/workflows/foothold.yml. It suits a game whose CMakeLists.txt fetches Foothold
# and calls foothold_add_game, as install.md shows.
name: Levels
on: [push, pull_request]
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - name: Get the libraries
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends pkg-config libjansson-dev \
            libxxhash-dev libdw-dev libexpat1-dev libzstd-dev zlib1g-dev
      - name: Build
        run: |
          cmake -S . -B build -DCMAKE_BUILD_TYPE=Release
          cmake --build build --parallel "$(nproc)"
      - name: Check every level
        run: ctest --test-dir build --label-regex foothold --no-tests=error --output-on-failure
      - name: Keep the report and the replays
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: foothold-out
          path: build/**/foothold-out
