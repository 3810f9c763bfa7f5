name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        debian: ["12", "13", sid]
    container:
      image: debian:${{ matrix.debian }}
      # The tests trace processes and bind memory, and the sanitizers turn address randomization off.
      options: --cap-add SYS_PTRACE --security-opt seccomp=unconfined
    steps:
      # Without git, the checkout would be a tarball. The ABI check needs the last release's commit.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: tools/check
