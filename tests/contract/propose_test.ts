import { proposeChecks } from "../../lib/contract/propose.ts";
import { compilePolicy } from "../../lib/policy/compile.ts";
import { assertEquals } from "../support/assert.ts";
import { folder } from "../support/sandbox.ts";

const scripts = (scripts: object, more = {}) => JSON.stringify({ scripts, ...more });

async function proposed(files: Record<string, string>) {
  using project = folder(files);
  const proposal = await proposeChecks(project.root);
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

Deno.test("proposeChecks() gives a workspace one entry a task, and puts a slow suite on push", async () => {
  const member = { test: "vitest run", lint: "eslint .", typecheck: "tsc", check: "npm run lint && npm run typecheck" };
  const { checks, require } = await proposed({
    "package.json": scripts({ test: "npm test --workspaces", e2e: "playwright test" }, { workspaces: ["packages/*"] }),
    "packages/core/package.json": scripts(member),
    "packages/web/package.json": scripts({ ...member, test: "jest --watchAll" }),
    "packages/integration/package.json": scripts(member),
  });
  assertEquals(checks, {
    "test": { run: "npm test", packages: ["!packages/integration", "!packages/web"] },
    "test-slow": { run: "npm test", packages: ["packages/integration"], timeout: "30m" },
    "lint": { run: "npm run lint", packages: true },
    "typecheck": { run: "npm run typecheck", packages: true },
    "e2e": { run: "npm run e2e", timeout: "30m" },
  });
  const stop = ["test", "lint", "typecheck"];
  assertEquals(require, { stop, push: [...stop, "test-slow", "e2e"] });
});

Deno.test("proposeChecks() leaves out what watches, rewrites or repeats", async () => {
  const cases: [object, string[]][] = [
    [{ test: "jest --watchAll" }, []],
    [{ test: "jest --watchAll=false" }, ["npm test"]],
    [{ "test": "npm run unit", "unit": "vitest watch", "test:ci": "vitest run" }, ["npm run test:ci"]],
    [{ test: "react-scripts test", typecheck: "tsc -w", lint: "nodemon -x eslint" }, []],
    [{ test: "CI=true react-scripts test" }, ["npm test"]],
    [{ test: "jest -u", check: "npm run typecheck" }, []],
    [{ "typecheck": "tsc", "type-check": "tsc", "check": "npm run typecheck" }, ["npm run typecheck"]],
    [{ test: "npm run lint && jest", lint: "eslint ." }, ["npm test"]],
    [{ test: "npm test" }, ["npm test"]],
  ];
  for (const [table, runs] of cases) {
    const { checks } = await proposed({ "package.json": scripts(table) });
    assertEquals(Object.values(checks).map(({ run }) => run), runs, JSON.stringify(table));
  }
});
