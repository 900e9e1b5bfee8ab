import { requiredNow } from "../../lib/contract/owed.ts";
import { withPackages } from "../../lib/contract/packages.ts";
import { type Content, workingContent } from "../../lib/contract/content.ts";
import { Workspace } from "../../lib/contract/workspace/workspace.ts";
import { Agent, projectOf } from "../support/agent.ts";
import { assertEquals, assertMatch, assertNotMatch, assertRejects } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { approve, policyOf, project, verify } from "./support.ts";

const json = JSON.stringify;

/** Each member, with all that it depends on. */
async function graphOf(files: Record<string, string>) {
  const workspace = await Workspace.of(Object.keys(files).sort(), (path) => files[path]);
  return [...workspace.members.values()].map((one) => [...workspace.reach(one)].map(({ dir }) => dir || ".").join(" "));
}

Deno.test("Workspace reads the graph of each kind of workspace", async () => {
  const node = {
    "p/a/package.json": json({ name: "@s/a", dependencies: { left: "^1" } }),
    "p/b/package.json": json({ name: "b", peerDependencies: { "@s/a": "workspace:*" } }),
    "p/c/package.json": json({ name: "c", devDependencies: { other: "workspace:b@^1" } }),
    "p/d/package.json": json({ dependencies: { x: "file:../a" } }),
    "p/old/package.json": "{}",
  };
  const expected = ["p/a", "p/b p/a", "p/c p/b p/a", "p/d p/a"];
  const globs = ["./p/*", "!p/old"];
  for (const workspaces of [globs, { packages: globs, catalog: {} }]) {
    assertEquals(await graphOf({ ...node, "package.json": json({ workspaces }) }), expected);
  }
  for (
    const yaml of ["packages:\n- 'p/**' # all\n- \"!**/old/**\"\ncatalog:\n  p: ^1\n", "{packages: [p/*, '!p/old']}"]
  ) {
    assertEquals(await graphOf({ ...node, "pnpm-workspace.yaml": yaml }), expected);
  }
  assertEquals(await graphOf({ ...node, "pnpm-workspace.yaml": "packages: [" }), []);
  assertEquals(
    await graphOf({
      "deno.jsonc": '{ "workspace": ["a", "b", "c", "d"], "imports": { "~a/": "./a/" }, } // all',
      "a/deno.json": json({ name: "@s/a" }),
      "b/deno.json": "{}",
      "b/mod.ts": 'import "jsr:@s/a@^1/part";',
      "c/deno.json": "{}",
      "c/deep/mod.ts": 'import "../../b/mod.ts";',
      "d/deno.json": "{}",
      "d/mod.ts": 'import "~a/mod.ts";',
    }),
    ["a", "b a", "c b a", "d a"],
  );
  assertEquals(
    await graphOf({
      "Cargo.toml": '[package]\nname = "app"\n[dependencies]\nb = { path = "c/b" }\n' +
        '[workspace]\nmembers = [\n  "c/*", # "no"\n]\nexclude = ["c/old"]\n' +
        '[workspace.dependencies]\nalias = { path = "c/a", package = "a" }',
      "c/a/Cargo.toml": "[package]\nname = 'a'",
      "c/b/Cargo.toml": '[package]\nname = "b"\n[target."cfg(unix)".dev-dependencies]\nalias.workspace = true',
      "c/old/Cargo.toml": "",
    }),
    [". c/b c/a", "c/a", "c/b c/a"],
  );
  assertEquals(
    await graphOf({
      "pyproject.toml": '[tool.uv.workspace]\nmembers = ["p/*"]',
      "p/a/pyproject.toml": '[project]\nname = "Shop_Core"',
      "p/b/pyproject.toml": '[project]\nname = "b"\n[dependency-groups]\ndev = ["shop-core[x]>=1"]',
    }),
    ["p/a", "p/b p/a"],
  );
  const modules = {
    "a/go.mod": "module example.com/a // the core",
    "b/go.mod": "module example.com/b\nrequire (\n\texample.com/a v0.0.0\n)",
    "c/go.mod": "module example.com/c",
    "c/c.go": 'import "example.com/b/part"',
  };
  assertEquals(await graphOf({ ...modules, "go.work": "go 1.22\nuse ./a\nuse (\n\t./b\n\tc\n\t// ./d\n)" }), [
    "a",
    "b a",
    "c b a",
  ]);
  assertEquals((await graphOf({ ...modules, "go.mod": "module example.com" })).length, 4);
});

const ALL = ["test@app", "test@core", "test@tool"];
const manifest = (name: string, more = {}) => json({ name, scripts: { test: "true" }, ...more });
const MONOREPO = {
  "package.json": json({ workspaces: ["app", "core", "tool", "types"] }),
  "app/package.json": manifest("app", { dependencies: { core: "*" } }),
  "core/package.json": manifest("core", { dependencies: { types: "*" } }),
  "tool/package.json": manifest("tool"),
  "types/package.json": json({ name: "types" }),
};

/** A workspace that the remote has. The quick `uname` runs in place of npm, whose script is still followed. */
async function monorepo(check = {}, more = {}) {
  const checks = { test: { run: "uname || npm test", packages: true, ...check }, ...more };
  const names = Object.keys(checks);
  const shop = await project({ checks, require: { stop: names, commit: names, push: names } }, MONOREPO);
  shop.git("init", "-q", "--bare", `${shop.home}/origin.git`);
  shop.git("push", "-qu", "origin", "main");
  return shop;
}

async function needed(shop: Sandbox, act: "stop" | "commit" | "push", content?: Content) {
  const project = projectOf(shop);
  content ??= workingContent(project);
  const policy = await withPackages(project, await policyOf(shop), content);
  return (await requiredNow(act, project, policy, content)).map(({ check }) => check);
}

Deno.test("a change needs its package and those that depend on it", async () => {
  using shop = await monorepo();
  const cases: [Record<string, string>, string[]][] = [
    [{ "README.md": "A typo\n", "docs/a.png": "", ".github/ci.yml": "" }, []],
    [{ "package.json": json({ workspaces: ["app", "core", "tool", "types"], scripts: { approve: "x" } }) }, []],
    [{ "app/a.js": "" }, ["test@app"]],
    [{ "types/a.d.ts": "" }, ["test@app", "test@core"]],
    [{ "package-lock.json": "{}" }, ALL],
    [{ "scripts/setup.js": "" }, ALL],
  ];
  for (const [files, expected] of cases) {
    shop.write(files);
    for (const act of ["commit", "push"] as const) assertEquals(await needed(shop, act), expected, json(files));
    const { reason } = await new Agent(shop.commit()).tries("git push");
    assertEquals([...new Set(reason.match(/test@\w+/g))], expected);
    shop.git("reset", "-q", "--hard", "origin/main");
  }
});

Deno.test("verify --for runs what the gate asks for, and no more", async () => {
  using shop = await monorepo();
  shop.write({ "tool/mine.js": "A person's" });
  const agent = new Agent(shop);
  await agent.writes("core/a.js", "");
  assertMatch((await agent.stops()).reason, /verify test@app test@core`/);
  assertMatch(
    (await gatekit(shop, ["status"])).stdout,
    /push +commit \w+ +needs no check[^]*Next: .*verify --for stop/,
  );
  const ran = async (...args: string[]) =>
    JSON.parse((await gatekit(shop, ["verify", "--json", ...args])).stdout).checks.map(({ check }: never) => check);
  assertEquals(await ran("--for", "stop"), ["test@app", "test@core"]);
  assertEquals((await agent.stops()).verdict, "pass");
  assertEquals((await agent.tries("git add core && git commit -m x && git push")).reason, "");

  await agent.writes("app/a.js", "");
  shop.git("add", "app", "core");
  shop.git("commit", "-qm", "Both");
  const { reason } = await agent.tries("git push");
  assertMatch(reason, /verify test@app`/);
  assertNotMatch(reason, /Only the user/);
  assertEquals(await ran("--for", "push", "--rev", "HEAD"), ["test@app", "test@core"]);
  assertEquals((await agent.tries("git push")).reason, "");
  assertEquals((await verify(shop, { checks: ["test"] })).map(({ check }) => check), ALL);
});

Deno.test("a push is compared with what its own remote has", async () => {
  using shop = await monorepo({}, { plain: { run: "true", inputs: ["src"] } });
  const unmet = async (
    command: string,
  ) => [...new Set((await new Agent(shop).tries(command)).reason.match(/(?<=")(test@\w+|plain)/g))];
  shop.git("checkout", "-qb", "topic");
  assertEquals(await unmet("git push origin topic"), []);
  shop.write({ "tool/a.js": "" }).commit();
  assertEquals(await unmet("git push origin topic"), ["test@tool"]);
  shop.git("push", "-q", "origin", "topic");
  assertEquals(await unmet("git push origin topic"), []);
  assertEquals(await unmet("git push origin topic:main"), ["test@tool"]);
  shop.git("remote", "add", "fresh", `${shop.home}/fresh.git`);
  assertEquals(await unmet("git push fresh topic"), [...ALL, "plain"]);

  shop.git("checkout", "-q", "main");
  shop.write({ "src/cart.txt": "Theirs\n" }).commit().git("push", "-q");
  shop.git("checkout", "-q", "topic");
  shop.git("merge", "-q", "--no-edit", "main");
  assertEquals(await unmet("git push origin topic"), ["test@tool"]);
});

Deno.test("a check can opt out of being skipped, and a changed task is never skipped", async () => {
  const scoped = { run: "sh run.sh", inputs: ["src"] };
  using shop = await monorepo({}, { always: { ...scoped, always: true }, audit: { ...scoped, expires: "1d" }, scoped });
  assertEquals(await needed(shop, "push"), ["always", "audit"]);
  assertEquals((await needed(shop.write({ "run.sh": "true" }), "push")).at(-1), "scoped");
});

Deno.test("a package does not lose its check unnoticed", async () => {
  using shop = await monorepo();
  const states = async () => (await verify(shop)).map(({ check, state }) => `${check} ${state}`);
  shop.write({ "package.json": json({ workspaces: ["app", "core", "types"] }) });
  assertEquals(await needed(shop, "push"), ALL);
  shop.write({ ...MONOREPO, "tool/package.json": json({ name: "tool" }) });
  assertEquals((await states()).at(-1), "test@tool unverified");
  await approve(shop, "task", "test@tool");
  assertEquals(await states(), ["test@app fresh", "test@core fresh"]);
  Deno.removeSync(shop.path("app"), { recursive: true });
  assertEquals(await states(), ["test@core fresh"]);
});

Deno.test("an approval may name the entry, where one of its packages waits", async () => {
  using shop = await monorepo();
  const rewrite = (name: string) =>
    shop.write({ [`${name}/package.json`]: manifest(name, { scripts: { test: "exit 0" } }) });
  await assertRejects(() => approve(shop, "task", "test"), /"test" has the task that was approved/);
  rewrite("tool");
  assertEquals((await approve(shop, "task", "test")).subject, ["task", "test@tool"]);
  rewrite("app"), rewrite("core");
  await assertRejects(() => approve(shop, "task", "test"), /waits in 2 packages/);
});

Deno.test("packages are chosen by folder, and need the builds of what they depend on", async () => {
  using shop = await monorepo({ packages: ["!tool"], needs: "build" }, { build: { run: "true", packages: true } });
  const order = (await verify(shop, { checks: ["test@core"] })).map(({ check }) => check);
  assertEquals(order, ["build@core", "build@types", "test@core"]);
  await assertRejects(verify(shop, { checks: ["test@tool"] }), /no check "test@tool"/);
  await assertRejects(monorepo({ cwd: "app" }), /cannot go with "packages"/);
});
