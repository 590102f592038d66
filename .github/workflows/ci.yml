name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    container: debian:12 # for its searx and chromium packages
    timeout-minutes: 40
    steps:
      - run: apt-get update -qq && apt-get install -y -qq bzip2 ca-certificates curl git npm procps python3-venv
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$PWD"
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run
        env:
          FORAGE_CI_SKIP: TestRealRecord # the recorded replies are not in this repository
      - run: go run golang.org/x/vuln/cmd/govulncheck@latest ./...
