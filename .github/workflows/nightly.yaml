# The runs that are too long for each change. They must also pass before a release.
name: Nightly
on:
  schedule:
    - cron: 17 2 * * *
  workflow_dispatch:
permissions:
  contents: read
jobs:
  long:
    name: ${{ matrix.command }}
    strategy:
      fail-fast: false
      matrix:
        command:
          - .ci/nightly
          - make soak DEBIAN13=1 ARGS='--shard 1/2'
          - make soak DEBIAN13=1 ARGS='--shard 2/2'
          - make fuzz fuzz-rules
          - make coverage
          - make test-node
    runs-on: ubuntu-24.04
    timeout-minutes: 360
    container:
      image: debian:12
      options: --init --privileged # The tests make namespaces and mounts, and leave orphans for process 1.
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ${{ matrix.command }}
      - name: Keep what a failed run has left
        if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: evidence-${{ strategy.job-index }}
          if-no-files-found: ignore
          retention-days: 14
          path: |
            build/**/faults
            build/**/safety
            build/fuzz/*.log
            build/fuzz/*-crash-*
            build/fuzz/*-leak-*
            build/fuzz/*-oom-*
            build/fuzz/*-timeout-*
