# Publishes a tag vVERSION. docs/dev/releasing.md says what to set first.
name: Release
on:
  push:
    tags: ['v[0-9]*']
permissions:
  contents: read
env:
  REGISTRY: ${{ vars.REGISTRY }}
  TAG: ${{ github.ref_name }}
jobs:
  test:
    uses: ./.github/workflows/ci.yaml

  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    container:
      image: debian:12
      options: --init --privileged # The build and its check run in roots of their own.
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: Check the tag, the changelog and the registry
        run: .ci/publish --check
      - run: DOWNLOAD_URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$TAG" make release
      - run: make test-release
      - uses: actions/upload-artifact@v6
        with: {name: dist, path: dist, if-no-files-found: error}

  # The only job that may write. It builds nothing and runs none of the built programs.
  publish:
    needs: [test, build]
    runs-on: ubuntu-24.04 # It has gh, helm and skopeo.
    timeout-minutes: 15
    environment: release
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: actions/download-artifact@v7
        with: {name: dist, path: dist}
      - run: .ci/publish
        env:
          GH_TOKEN: ${{ github.token }}
          # GitHub's own token goes to no registry but GitHub's.
          REGISTRY_USER: ${{ secrets.REGISTRY_USER || github.actor }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD || startsWith(vars.REGISTRY, 'ghcr.io/') && github.token || '' }}
