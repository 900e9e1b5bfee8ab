# Copy to .github/workflows/, put in where gatekit's repository is, and make it a required status check.
name: gatekit
on:
  pull_request:
  merge_group:
permissions:
  contents: read
jobs:
  gatekit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the base branch has to be there
      # Install what your checks need here, such as `npm ci`.
      - uses: OWNER/gatekit/.github/actions/gatekit@COMMIT
