// What the drafts do to calls. A pattern that reads well may still stop ordinary code.
import { write } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { repository } from "../support/sandbox.ts";
import { assertVerdicts, written } from "./support.ts";

const commit = (...parts: string[]) => `git commit --allow-empty ${parts.map((part) => `-m '${part}'`).join(" ")}`;

async function assertHolds(markdown: string[], files: Record<string, string>, table) {
  using sandbox = repository({ ...files, "AGENTS.md": markdown.join("\n") });
  assertEquals((await written(sandbox)).left.map(({ statement, why }) => `${statement.text}: ${why}`), []);
  await assertVerdicts(sandbox, table);
}

Deno.test("habits and names in TypeScript warn of the plain breach alone", async () => {
  const code = (text: string) => write("src/b.ts", text);
  await assertHolds(
    [
      "## Code style",
      "- Always use curly braces for `if` statements.",
      "- Avoid type assertions.",
      "- Use strict equality (`===`).",
      "- Relative imports must include the `.js` extension.",
      "- camelCase for functions and variables, PascalCase for types",
      "- Test files: `*.test.ts`",
      "- Never access `process.env` directly.",
      "- No `node:*` imports.",
      "",
      "| Instead of | Use |\n|-|-|\n| `Date.now()` | `clock.now()` |",
    ],
    { "src/a.ts": "" },
    [
      [code("if (ready(a)) go();"), "warn"],
      [code("if (ready(a) && b) {\n  go();\n}"), "pass"],
      [code("const a = b as Cart;"), "warn"],
      [code('import { Node as Tree, Mark } from "x";\nimport {\n  A as B,\n} from "y";'), "pass"],
      [code("const a = b == c;"), "warn"],
      [code("const a = b === c || d == null;"), "pass"],
      [code('import a from "../a";'), "warn"],
      [code('import a from "../a.js";'), "pass"],
      [code("function add_item() {}"), "warn"],
      [code("type cart = {};"), "warn"],
      [code("const MAX_ITEMS = 1, { user_id } = row;"), "pass"],
      [write("src/a.spec.ts", 'test("a", go);'), "warn"],
      [write("src/a.test.ts", 'test("a", go);'), "pass"],
      [code("go(process.env.HOME);"), "warn"],
      [code('import fs from "node:fs/promises";'), "deny"],
      [code("const at = Date.now();"), "deny"],
    ],
  );
});

Deno.test("habits in Python and Go spare what only looks alike", async () => {
  const python = [
    "## Style",
    "- Imports go at the top of the file.",
    "- Use pytest, not unittest.",
    "- Avoid `getattr`.",
  ];
  await assertHolds([...python, "- Always prefix Python commands with `uv run`."], { "a.py": "" }, [
    [write("b.py", "def a():\n    import os\n"), "warn"],
    [write("b.py", "if version() > 3:\n    import os\n"), "pass"],
    [write("b.py", "import unittest\n"), "deny"],
    [write("b.py", "from unittest.mock import patch\n"), "pass"],
    [write("b.py", "a = getattr(b, c)\n"), "warn"],
    ["python a.py", "deny"],
    ["uv run python a.py", "pass"],
  ]);
  const go = [
    "## Style",
    "- Wrap errors with `%w`.",
    "- Do not use the `log` package.",
    "- `core/` must not import `cli/`.",
    "- Don't panic in library code.",
    "- Logging: `slog` (not `fmt.Println`)",
    "## Docs\n- No em dashes.",
  ];
  await assertHolds(go, { "core/a.go": "", "cli/a.go": "", "docs/a.md": "" }, [
    [write("core/b.go", "panic(err)\n"), "deny"],
    [write("cmd/shop/b.go", "panic(err)\n"), "pass"],
    [write("cli/b.go", "fmt.Println(total)\n"), "warn"],
    [write("docs/b.md", "A — b\n"), "deny"],
    [write("NOTES.md", "A — b\n"), "pass"],
    [write("cli/b.go", 'return fmt.Errorf("open: %v", err)\n'), "warn"],
    [write("cli/b.go", 't.Errorf("open: %v", err)\n'), "pass"],
    [write("cli/b.go", 'import (\n\t"log"\n)\n'), "deny"],
    [write("core/b.go", 'import (\n\t"example.com/shop/cli"\n)\n'), "deny"],
    [write("core/b.go", 'import (\n\t"example.com/shop/client"\n)\n'), "pass"],
  ]);
});

Deno.test("notes on a commit message hold each by itself", async () => {
  const trailer = "Assisted-by: a model";
  await assertHolds(
    [
      "## Commits",
      "- Subject: capitalized, no trailing period, at most 50 characters (hard cap 60)",
      "- Wrap the body at 72 columns.",
      "- All commits must be signed off.",
      "- Do not add `Co-Authored-By` lines for any AI.",
      "",
      "Commits must include:\n```\nAssisted-by: <model>\n```",
    ],
    {},
    [
      [`${commit("Add coupons to the cart, and to the page that lists it", trailer)} -s`, "pass"],
      [commit("Add coupons", `${trailer}\nSigned-off-by: Ann <a@example.com>`), "pass"],
      [`${commit("Add coupons", "Generated with Claude", trailer)} -s`, "pass"],
      [commit("Add coupons", trailer), "deny"],
      [`${commit("Add coupons")} -s`, "deny"],
      [`${commit("add coupons", trailer)} -s`, "deny"],
      [`${commit("Add coupons.", trailer)} -s`, "deny"],
      [`${commit(`Add ${"x".repeat(60)}`, trailer)} -s`, "deny"],
      [`${commit("Add coupons", "x".repeat(73), trailer)} -s`, "warn"],
      [`${commit("Add coupons", `https://example.com/${"x".repeat(73)}`, trailer)} -s`, "pass"],
    ],
  );
});

Deno.test("acts, places and files that are named in words", async () => {
  const files = { "db/migrations/001_a.sql": "a\n", "docs/a.md": "", "web/a.ts": "", "codes/all.json": "" };
  await assertHolds(
    [
      "- Do not autonomously open issues or pull requests.",
      "- Do not add dependencies without approval.",
      "- Never modify existing migrations.",
      "- Never commit changes to `codes/all.json`.",
      "- `docs/`: Built from the source. Don't edit directly.",
      "- Always run `make` commands from the repo root.",
      "- Branch prefixes: `feat/`, `fix/`; use `exp/` for experiments.",
      "- Never run the dev server.",
      "\n## Commands\n```sh\npnpm dev --open\n```",
    ],
    files,
    [
      ["gh issue create --title a --body b", "ask"],
      ["go get example.com/a", "ask"],
      ["go get -u ./...", "pass"],
      ["echo b >> db/migrations/001_a.sql", "deny"],
      ["echo b > db/migrations/002_b.sql", "pass"],
      ["echo 1 > codes/all.json && git commit -am Fix", "deny"],
      ["echo b > docs/a.md", "deny"],
      ["cd web && make", "deny"],
      ["make", "pass"],
      ["git switch -c topic", "warn"],
      ["git switch -c exp/topic", "pass"],
      ["pnpm dev", "deny"],
    ],
  );
});

Deno.test("a task that is only named is met by any command that the file gives for it", async () => {
  const text = "Run the tests before committing.\n\n## Commands\n- `pnpm test:unit -w`\n- `make test`\n- `make lint`";
  const shortcut = "## Before pushing\n- Run `make lint`\n\nShortcut: `make all` runs all of these.";
  using sandbox = repository({
    "AGENTS.md": `${text}\n\n${shortcut}\n\n## Rust\nRun \`cargo fmt\` before committing.`,
  });
  assertEquals((await written(sandbox)).drafts.map(({ rule: { writes, require } }) => [writes, require]), [
    [undefined, { after: ["pnpm test:unit", "make test"] }],
    [undefined, { after: ["make lint", "make all"] }],
    ["*.rs", { after: "cargo fmt", before: "commit" }],
  ]);
});

Deno.test("a guide is read before the first change", async () => {
  const files = { "CONTRIBUTING.md": "", "src/a.ts": "" };
  await assertHolds(["Before starting any task, read CONTRIBUTING.md."], files, [
    ["echo 1 > src/a.ts", "deny"],
    ["cat CONTRIBUTING.md && echo 1 > src/a.ts", "pass"],
  ]);
});
