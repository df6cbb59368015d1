# Comments on a merge request with rigger's plan, and fails if a driver would restart or a job would be evicted.
# Add it to .gitlab-ci.yml, copy plan-comment to ci/, and set the paths below. docs/guides/pull-requests.md has more.
#
# Set these CI/CD variables: RIGGER_GIT_URL and RIGGER_GIT_TAG, for your copy of rigger's sources and the version that
# you run, and GITLAB_TOKEN, a masked project access token with the scope `api`. A job's own token cannot comment.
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
    - apt-get install --yes git curl jq gcc make libcurl4-openssl-dev libjq-dev libnng-dev libyaml-dev
      libmicrohttpd-dev libgnutls28-dev libxxhash-dev libnghttp2-dev libprotobuf-c-dev protobuf-c-compiler
    - curl --fail --location "https://get.helm.sh/helm-$HELM_VERSION-linux-amd64.tar.gz" |
      tar -xz -C /usr/local/bin --strip-components 1 linux-amd64/helm
    - git clone --depth 1 --branch "$RIGGER_GIT_TAG" "$RIGGER_GIT_URL" /tmp/rigger
    - make -C /tmp/rigger -j4 install WERROR=
  script:
    - bash ci/plan-comment
