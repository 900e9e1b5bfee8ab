name: Publish
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
  id-token: write
jobs:
  publish:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: v2.9.6
      - name: Check that the tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq zsh
      - run: deno task test
      - run: deno task test:cli
      - run: deno publish
  npm:
    needs: publish
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: v2.9.6
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: deno test -A --no-check tests/e2e/npm_package_test.ts
      - run: deno task pack:npm "$RUNNER_TEMP/npm"
      # npm must know this workflow as the package's trusted publisher.
      - run: npm publish "$RUNNER_TEMP"/npm/*.tgz --access public
