import type { Content } from "../../lib/contract/content.ts";
import { resolveTask } from "../../lib/contract/task.ts";
import { assertEquals, assertNotEquals } from "../support/assert.ts";

const FILES: Record<string, string> = {
  "package.json": JSON.stringify({
    version: "1.0.0",
    workspaces: ["web"],
    scripts: {
      pretest: "node tools/prepare.js",
      test: "npm run unit -- --ci",
      unit: "node --test a.test.js",
      "lint:js": "eslint",
      build: "tsc",
    },
  }),
  "deno.jsonc":
    '{ // tasks\n "tasks": { "ci": { "command": "deno test tools/prepare.js", "dependencies": ["gen"] }, "gen": "deno run -A tools/prepare.js", "other": "x" } }',
  "web/package.json": '{ "name": "@shop/web", "scripts": { "test": "vitest run" } }',
  "pnpm-workspace.yaml": "packages:\n  - web\n",
  "tools/run.py": "",
  "Makefile":
    "RUNNER = sh tools/ci.sh\nOTHER = 1\ninclude rules.mk\n\ntest: build\n\t@$(RUNNER) all\n\ndocs:\n\techo $(OTHER)\n",
  "rules.mk": "build:\n\tcc main.c\n",
  "justfile": "[group('other')]\ntest:\n    ./tools/ci.sh\n\nother:\n    true\n",
  "tools/ci.sh": '#!/bin/sh\n# sh tools/unused.sh\n. "$(dirname "$0")/lib.sh"\ngrep x src/cart.js\n',
  "tools/lib.sh": "true\n",
  "tools/unused.sh": "",
  "tools/prepare.js": "",
  "a.test.js": "",
  "src/cart.js": "",
};

const WRAPPERS = [
  ...["env -u CI", "dotenv -e .env.test --", "dotenv -f .env run", "dotenvx run -f .env --", "env-cmd -f .env"],
  ...["mise exec node@22 --", "uv run --with x", "poetry run", "cross-env A=1", "npx cross-env A=1", "timeout -k 5 60"],
  ...["c8 -r text", "nyc --all", "fnm exec --using 22", "volta run --node 22", "asdf exec", "conda run -n x"],
  ...["op run --", "nix develop -c", "corepack", "pnpm exec dotenv --", "xvfb-run -a"],
];

function contentOf(changes: Record<string, string> = {}): Content {
  const files = { ...FILES, ...changes };
  return {
    label: "",
    read: (path) => files[path],
    files: () => Object.keys(files).map((path) => ({ path, mode: 0, id: "" })),
  };
}

Deno.test("resolveTask() follows scripts, tasks, recipes and local scripts, and nothing else", async () => {
  const npm = ["package.json: pretest", "package.json: test", "package.json: unit", "tools/prepare.js"];
  const scripts = ["tools/ci.sh", "tools/lib.sh"];
  const cases: Record<string, string[]> = {
    "npm test": npm,
    "CI=1 yarn --silent test": npm,
    "run-s 'lint:*'": ["package.json: lint:js"],
    "cd web && pnpm run test": ["web/package.json: test"],
    "npm test -w @shop/web": ["web/package.json: test"],
    "npm --prefix web t": ["web/package.json: test"],
    "pnpm -r test": ["web/package.json: test"],
    "turbo run test --concurrency 2": ["web/package.json: test"],
    "uv run tools/run.py": ["tools/run.py"],
    "poetry run python3 -u tools/run.py": ["tools/run.py"],
    'cd "$(git rev-parse --show-toplevel)/web" && npm t': ["web/package.json: test"],
    '"$ROOT/tools/ci.sh"': scripts,
    "[ -d node_modules ] && npm test": npm,
    'for f in tools/*.sh; do sh "$f"; done': [],
    "if (: > /dev/tcp/localhost/3000); then exit 1; fi; npm test": npm,
    "jest --env node src/cart.js": [],
    ...Object.fromEntries(WRAPPERS.map((wrapper) => [`${wrapper} npm test`, npm])),
    "deno task --quiet ci": ["deno.jsonc: ci", "deno.jsonc: gen", "tools/prepare.js"],
    "deno task build": ["package.json: build"],
    "make -j 2 test": ["Makefile: RUNNER", "Makefile: build", "Makefile: test", ...scripts],
    "just test": ["justfile: test", ...scripts],
    "bash -ec './tools/ci.sh | tail'": scripts,
    "node a.test.js && cat src/cart.js": [],
  };
  for (const [run, parts] of Object.entries(cases)) {
    assertEquals(Object.keys((await resolveTask({ run }, contentOf())).parts), parts, run);
  }
  const pinned = await resolveTask({ run: "./tools/ci.sh", pin: ["src/cart.js", "!tools/lib.sh"] }, contentOf());
  assertEquals(Object.keys(pinned.parts), ["src/cart.js", "tools/ci.sh"]);
});

Deno.test("resolveTask() changes with what alters a run, and not with unrelated parts", async () => {
  const hash = async (changes?: Record<string, string>) =>
    (await resolveTask({ run: "npm test && make test && just test" }, contentOf(changes))).hash;
  const edit = (path: string, from: string, to: string) => ({ [path]: FILES[path].replace(from, to) });
  const unrelated = [
    edit("package.json", "1.0.0", "2.0.0"),
    edit("package.json", "tsc", "vite"),
    edit("Makefile", "= 1", "= 2"),
    edit("justfile", "'other'", "'ci'"),
  ];
  for (const changes of unrelated) assertEquals(await hash(changes), await hash());
  const weakening: Record<string, string>[] = [
    edit("package.json", '"build"', '"posttest"'),
    edit("Makefile", "\t@", "\t-@"),
    edit("Makefile", "OTHER = 1", ".IGNORE:"),
    edit("Makefile", "OTHER = 1", "SHELL := true"),
    { GNUmakefile: "test:\n\ttrue\n" },
    edit("Makefile", "\ndocs:", "ifdef CI\ntest:\n\ttrue\nendif\ndocs:"),
    { ".npmrc": "script-shell=/bin/true\n" },
    { "tools/lib.sh": "exit 0\n" },
  ];
  for (const changes of weakening) assertNotEquals(await hash(changes), await hash(), JSON.stringify(changes));
});

Deno.test("resolveTask() says what it could not follow", async () => {
  const gaps = async (run: string) => (await resolveTask({ run }, contentOf())).gaps!;
  for (const run of ["npm test", "make test", "just test", "pytest -q", "cargo test"]) {
    assertEquals(await gaps(run), []);
  }
  const unclear = ['npm run "$SUITE"', "$RUNNER", "tox -e py", "mise run test", "make -C web", 'cd "$DIR" && pytest'];
  for (const run of unclear) assertEquals((await gaps(run)).length, 1, run);
});

Deno.test("resolveTask() gives the same with and without the tasks that it knows", async () => {
  const check = { run: "npm test && make test && just test && pnpm -r test", pin: ["src/**"] };
  const known = await resolveTask(check, contentOf());
  const added = ["GNUmakefile", ".npmrc", "src/new.js", "web/.npmrc"];
  for (const path of [...Object.keys(FILES), ...added]) {
    const content = contentOf({ [path]: "script-shell=true\n" });
    assertEquals(await resolveTask(check, content, [known]), await resolveTask(check, content), path);
  }
});
