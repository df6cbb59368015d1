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
      # Set these two variables of the repository to the address of rigger-VERSION-linux-amd64.tar.gz, in the version
      # that you run, and to its checksum from SHA256SUMS.
      - name: Install rigger
        env:
          RIGGER_URL: ${{ vars.RIGGER_URL }}
          RIGGER_SHA256: ${{ vars.RIGGER_SHA256 }}
        run: |
          mkdir "$RUNNER_TEMP/rigger" && cd "$RUNNER_TEMP/rigger"
          curl --fail --silent --show-error --location --output rigger.tar.gz "$RIGGER_URL"
          echo "$RIGGER_SHA256  rigger.tar.gz" | sha256sum --check
          tar -xzf rigger.tar.gz --strip-components 1
          echo "$PWD/bin" >>"$GITHUB_PATH"
      - name: Plan
        env:
          VALUES: gpu/values.yaml
          SNAPSHOT: gpu/fleet.yaml
          BASE: HEAD^1
          GITHUB_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: bash ci/plan-comment
