# Copy this to .github/workflows/foothold.yml. It suits a Godot project with foothold.ini at its top,
# and Foothold as a submodule in .github/foothold, as ci.md shows.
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
        with:
          submodules: true
      - name: Get Godot
        env:
          VERSION: 4.6.3-stable
        run: |
          cd "$RUNNER_TEMP"
          name=Godot_v${VERSION}_linux.x86_64
          curl -fsSLO "https://github.com/godotengine/godot/releases/download/$VERSION/$name.zip"
          unzip -q "$name.zip"
          sudo install "$name" /usr/local/bin/godot
      - uses: ./.github/foothold
        with:
          arguments: --time-limit 1200
