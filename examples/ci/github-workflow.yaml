# Comments on a pull request with rigger's plan, and fails if a driver would restart or a job would be evicted.
# Copy it to .github/workflows/, copy plan-comment to ci/, and set the paths below.
# docs/guides/pull-requests.md has more.
name: rigger plan
on:
  pull_request:
    paths: [gpu/**]
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: rigger-plan-${{ github.event.pull_request.number }}
  cancel-in-progress: true
jobs:
  plan:
    runs-on: ubuntu-24.04 # It has helm, kubectl, curl and jq.
    steps:
      # This is the merge of the pull request into its base branch, so the first parent is the base.
      - uses: actions/checkout@v4
        with: {fetch-depth: 2, persist-credentials: false}
      # Set these two variables of the repository to your copy of rigger's sources, and the version that you run.
      - name: Build rigger
        env:
          RIGGER_GIT_URL: ${{ vars.RIGGER_GIT_URL }}
          RIGGER_GIT_TAG: ${{ vars.RIGGER_GIT_TAG }}
        run: |
          sudo apt-get update
          sudo apt-get install --yes gcc make libcurl4-openssl-dev libjq-dev libnng-dev libyaml-dev \
            libmicrohttpd-dev libgnutls28-dev libxxhash-dev libnghttp2-dev libprotobuf-c-dev protobuf-c-compiler
          git clone --depth 1 --branch "$RIGGER_GIT_TAG" "$RIGGER_GIT_URL" "$RUNNER_TEMP/rigger"
          sudo make -C "$RUNNER_TEMP/rigger" -j4 install WERROR=
      - name: Plan
        env:
          VALUES: gpu/values.yaml
          SNAPSHOT: gpu/fleet.yaml
          BASE: HEAD^1
          GITHUB_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: bash ci/plan-comment
