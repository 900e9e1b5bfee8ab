import { proposeChecks } from "../../lib/contract/propose.ts";
import { compilePolicy } from "../../lib/policy/compile.ts";
import { assertEquals } from "../support/assert.ts";
import { folder } from "../support/sandbox.ts";

const scripts = (scripts: object, more = {}) => JSON.stringify({ scripts, ...more });

async function proposed(files: Record<string, string>) {
  using project = folder(files);
  const proposal = proposeChecks(project.root);
  await compilePolicy(project.root, [], { read: () => JSON.stringify(proposal) });
  return proposal;
}

Deno.test("proposeChecks() finds what each kind of project runs", async () => {
  const cases: [Record<string, string>, string[]][] = [
    [{}, []],
    [{ "package.json": scripts({ test: 'echo "Error: no test specified" && exit 1', lint: "eslint --fix" }) }, []],
    [{ "package.json": "{ broken" }, []],
    [{ "package.json": scripts({ test: "jest", lint: "eslint ." }) }, ["npm test", "npm run lint"]],
    [{ "package.json": scripts({ test: "jest" }), "pnpm-lock.yaml": "" }, ["pnpm run test"]],
    [{ "deno.jsonc": '{ "tasks": { "test": "deno test" }, }' }, ["deno task test", "deno lint"]],
    [{ "deno.json": "{}", "a_test.ts": "" }, ["deno test", "deno lint"]],
    [{ "pyproject.toml": "", "uv.lock": "", "tests/test_a.py": "" }, ["uv run pytest"]],
    [{ "Cargo.toml": "", "src/lib.rs": "#[test] fn a() {}" }, ["cargo test"]],
    [{ "go.mod": "", "a_test.go": "" }, ["go test -v ./..."]],
    [{ "Makefile": "test: all\n\tgo test\n", "go.mod": "", "a_test.go": "" }, ["make test"]],
  ];
  for (const [files, runs] of cases) {
    assertEquals(Object.values((await proposed(files)).checks).map(({ run }) => run), runs);
  }
});

Deno.test("proposeChecks() scopes a workspace's packages, and puts a slow suite on push", async () => {
  const { checks, require } = await proposed({
    "package.json": scripts({ test: "npm test --workspaces", e2e: "playwright test" }, { workspaces: ["packages/*"] }),
    "packages/core/package.json": scripts({ test: "vitest run" }, { name: "@shop/core" }),
    "packages/web/package.json": scripts({ test: "vitest run" }, { name: "web", dependencies: { "@shop/core": "*" } }),
  });
  assertEquals(checks["packages/core:test"].inputs, ["packages/core", "package.json"]);
  assertEquals(checks["packages/web:test"].inputs, ["packages/web", "packages/core", "package.json"]);
  const deno = await proposed({ "deno.jsonc": '{ "workspace": ["a"] }', "a/package.json": "{}", "a/b_test.ts": "" });
  assertEquals(deno.checks["a:test"].inputs, ["a", "deno.jsonc"]);
  const stop = ["packages/core:test", "packages/web:test"];
  assertEquals(require, { stop, push: [...stop, "e2e"] });
});
