# Comments on a merge request with rigger's plan, and fails if a driver would restart or a job would be evicted.
# Add it to .gitlab-ci.yml, copy plan-comment to ci/, and set the paths below. docs/guides/pull-requests.md has more.
#
# Set these CI/CD variables:
#   RIGGER_URL     the address of rigger-VERSION-linux-amd64.tar.gz, in the version that you run
#   RIGGER_SHA256  its checksum, from SHA256SUMS
#   GITLAB_TOKEN   a masked project access token with the scope `api`, as a job's own token cannot comment
rigger-plan:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      changes: [gpu/**/*]
  variables:
    VALUES: gpu/values.yaml
    SNAPSHOT: gpu/fleet.yaml
    BASE: $CI_MERGE_REQUEST_DIFF_BASE_SHA
    GIT_DEPTH: "0"
    HELM_VERSION: v4.2.0
  before_script:
    - apt-get update
    - apt-get install --yes git curl jq tzdata
    - curl --fail --location "https://get.helm.sh/helm-$HELM_VERSION-linux-amd64.tar.gz" |
      tar -xz -C /usr/local/bin --strip-components 1 linux-amd64/helm
    - curl --fail --location --output /tmp/rigger.tar.gz "$RIGGER_URL"
    - echo "$RIGGER_SHA256  /tmp/rigger.tar.gz" | sha256sum --check
    - tar -xzf /tmp/rigger.tar.gz -C /opt
    - ln -s /opt/rigger-*/bin/rigger /usr/local/bin/
  script:
    - bash ci/plan-comment
