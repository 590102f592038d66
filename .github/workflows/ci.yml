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
    container:
      image: debian:12 # for its searx and chromium packages
      options: --init # reaps the processes that the tests kill
    timeout-minutes: 40
    steps:
      - run: apt-get update -qq && apt-get install -y -qq bzip2 ca-certificates curl git npm procps python3-venv
      - uses: actions/checkout@v5
      - run: git config --system --add safe.directory "$PWD" # some tests have a home of their own
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true # the standard library's security fixes come with its patch releases
      - uses: mamba-org/setup-micromamba@v3
      - run: bash .ci/run
        env:
          FORAGE_CI_SKIP: TestRealRecord # the recorded replies are not in this repository

  vulnerabilities:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
      - run: go run golang.org/x/vuln/cmd/govulncheck@v1.11.0 ./...
