# Copy to .github/workflows/, and make it a required status check.
name: verify
on: pull_request
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the base branch has to be there
      - uses: denoland/setup-deno@v2
        with:
          deno-version: v2.x
      # Install what your checks need here, such as `npm ci`.
      - run: deno run -A --no-config --no-lock jsr:@gatekit/gatekit/cli verify --policy-from "origin/$GITHUB_BASE_REF"
