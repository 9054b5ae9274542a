# Grades the labs whose files a push has changed, on the simulator. The course grades with its own seed.
name: Grade
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container: nvidia/cuda:13.0.0-devel-ubuntu24.04
    steps:
      - run: apt-get update && apt-get install -y git make
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory "$PWD" && sh scripts/grade-push.sh "$BEFORE"
        env:
          BEFORE: ${{ github.event.before }}
