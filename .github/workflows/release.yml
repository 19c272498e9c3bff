name: Release

on:
  workflow_dispatch:

permissions: {}

concurrency:
  group: release
  cancel-in-progress: false

jobs:
  release:
    name: release
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    environment: release
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm test
      - name: Build the bundles into a tagged commit
        run: npm run release -- "$GITHUB_REPOSITORY"
      - name: Push the version's tag, and move the major one
        env:
          # The release commit rewrites workflow files, which GITHUB_TOKEN may not push.
          GH_TOKEN: ${{ secrets.RELEASE_TOKEN }}
        run: |
          version="$(node --print 'require("./package.json").version')"
          git -c credential.helper='!gh auth git-credential' push --atomic origin "refs/tags/v$version" "+refs/tags/v${version%%.*}"
