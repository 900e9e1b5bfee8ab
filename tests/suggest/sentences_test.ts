import { suggestRules } from "../../lib/cli/suggest/drafts.ts";
import { projectOf } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { folder } from "../support/sandbox.ts";

const FILES = {
  "i18n/en.json": "",
  ".github/pull_request_template.md": "## Why\n## Pictures (if any)\n",
  "src/a.ts": "",
  "src/gen/api.ts": "",
  "web/app/[id]/page.tsx": "",
  "pnpm-lock.yaml": "",
};
const JS = "*.{ts,tsx,js,jsx,mjs,cjs,vue,svelte}";

/** The conditions of each draft for a rule file. A draft has passed its own examples. */
async function drafted(markdown: string, file = "CLAUDE.md") {
  using sandbox = folder({ ...FILES, [file]: markdown });
  // An example of a commit needs a repository.
  if (/commit/i.test(markdown)) sandbox.git("init", "-q");
  const { drafts } = await suggestRules(projectOf(sandbox));
  return drafts.map(({ rule }) => {
    const entries = Object.entries(rule).filter(([key]) => !/^(id|message|source|catches|spares|except)$/.test(key));
    return Object.fromEntries(entries);
  });
}

Deno.test("a plain sentence becomes the rule that it states", async () => {
  const table: [string, object[]][] = [
    ["- **NEVER** run `npm publish` or\n  `git push --force`.", [{ runs: ["npm publish", "git push --force"] }]],
    ["Never run `terraform apply` without asking first.", [{ mode: "ask", runs: "terraform apply" }]],
    ["Avoid running `make clean`", [{ mode: "warn", runs: "make clean" }]],
    ["Use pnpm, not npm.", [{ runs: "npm", typed: true, directory: "**" }]],
    ["Use `uv run pytest` instead of `pytest`.", [{ runs: "pytest", typed: true }]],
    ["Do not edit `src/a.ts`.", [{ writes: "src/a.ts" }]],
    ["Do not edit `web/app/[id]/page.tsx`.", [{ writes: "web/app/\\[id\\]/page.tsx" }]],
    ["`src/gen` is generated. Do not edit it.", [{ byHand: true, writes: "src/gen/" }]],
    ["Never edit lock files by hand.", [{ byHand: true, writes: "pnpm-lock.yaml" }]],
    ["Never commit `.env`.", [{ commits: ".env" }]],
    ["Never commit or push directly to main.", [{ runs: "git commit", branch: "main" }, { pushes: "main" }]],
    ["Only commit when the user asks.", [{ mode: "ask", runs: "git commit" }]],
    ["No `console.log` in `src/`", [{ writes: `src/**/${JS}`, adds: "\\bconsole\\.log\\b" }]],
    ["Never use `a.b(c+)`.", [{ writes: JS, adds: "\\ba\\.b\\(c\\+\\)" }]],
    ["Do not use `Date.now()` in tests.", [{ writes: ["*.test.*", "*.spec.*"], adds: "\\bDate\\.now\\(" }]],
    ["## Forbidden commands\n* `git clean -fdx` (loses work)", [{ runs: "git clean -fdx" }]],
    ["Never:\n\n1. Force push to main", [{
      runs: ["git push --force", "git push --force-with-lease"],
      pushes: "main",
    }]],
    ["Before committing, run:\n```sh\nmake lint # all\n```", [{ runs: "git commit", require: { after: "make lint" } }]],
    ["<important>\nNever run `make deploy`.\n</important>", [{ runs: "make deploy" }]],
  ];
  for (const [markdown, rules] of table) assertEquals(await drafted(markdown), rules, markdown);
});

Deno.test("rules on order, messages, imports and generated files are drafted too", async () => {
  const conventional = {
    subject: "^(?:[A-Za-z]+(?:\\([^()]+\\)|\\[[^\\]]+\\])?!?: \\S|Merge |Revert |fixup! |squash! )",
  };
  const table: [string, object[]][] = [
    ["After changing `src/`, run `make gen`.", [{ writes: "src/", require: { after: "make gen", before: "stop" } }]],
    ["Before finishing:\n1. Lint: `make lint`", [{ writes: JS, require: { after: "make lint", before: "stop" } }]],
    ["Follow Conventional Commits with scopes: `fix(a): b`", [{ runs: "git commit", require: conventional }]],
    ["Use the PR template.", [{ mode: "warn", runs: "gh pr create", require: { sections: ["Why"] } }]],
    ["Never commit with `--no-verify`.", [{ runs: "git commit --no-verify" }]],
    ["Do not tag or rebase unless told to do so.", [{ mode: "ask", runs: "git tag *" }, {
      mode: "ask",
      runs: "git rebase",
    }]],
    ["Keep it tidy; never edit `src/` except `src/a.ts`.", [{ writes: ["src/", "!src/a.ts"] }]],
    ["Only edit `en.json`.", [{ byHand: true, writes: ["i18n/*.json", "!i18n/en.json"] }]],
    ["Never use `JSON.parse` directly.", [{ mode: "warn", writes: JS, adds: "\\bJSON\\.parse\\b" }]],
    ["## Web\nNo `waitFor()`.", [{ writes: `web/**/${JS}`, adds: "\\bwaitFor\\(" }]],
    ["Never run `make x` or other deploys.", [{ description: "Holds only part of its sentence.", runs: "make x" }]],
  ];
  for (const [markdown, rules] of table) assertEquals(await drafted(markdown), rules, markdown);
});

Deno.test("a common rule is read in any order of its words", async () => {
  const lint = [{ runs: "git push", require: { after: "make lint" } }];
  const generated = [{ byHand: true, writes: "src/gen/" }];
  const table: [string, object[]][] = [
    ["Prior to pushing, the linter (`make lint`) must be clean.", lint],
    ["`make lint` looks for slips. Run it before each push.", lint],
    ["| Task | When |\n|-|-|\n| `make lint` | Before pushing |", lint],
    ["```sh\n# run before you push\ncd web && CI=1 make lint\n```", lint],
    ["## Pre-push checks\n### Linting\n- `make lint` - looks for slips", lint],
    ["Pushes straight to `trunk` are not allowed.", [{ pushes: "trunk" }]],
    ["Dependencies are managed with yarn, not npm.", [{ runs: "npm", typed: true, directory: "**" }]],
    ["Titles of pull requests: 60 characters at most.", [{ runs: "gh pr create", require: { subject: "^.{1,60}$" } }]],
    ["The client is generated into src/gen/ from `src/a.ts`, never edit it.", generated],
    ["Generated code (do not modify):\n- `src/gen` - the client", generated],
    ["When you change `src/a.ts`, update `i18n/en.json` too.", [{
      writes: ["src/a.ts"],
      require: { change: "i18n/en.json" },
    }]],
    ["Do not commit tool output (`out/`, `*.log`).", [{ commits: ["out/", "*.log"] }]],
    ["Run `make fmt` before committing TypeScript changes.", [{
      writes: "*.{ts,tsx,mts,cts}",
      require: { after: "make fmt", before: "commit" },
    }]],
    ["All file names are snake_case.", [{ creates: [JS], named: "^[^.]*[A-Z-]" }]],
    ["Files must stay below 300 lines.", [{
      mode: "warn",
      writes: [JS],
      require: { text: "(?<![^])(?:.*\\r?\\n){0,300}.*(?![^])" },
    }]],
    ["New files need a copyright header.", [{ creates: [JS], require: { header: "(?i)copyright|licen[sc]e" } }]],
  ];
  for (const [markdown, rules] of table) assertEquals(await drafted(markdown), rules, markdown);
});

Deno.test("each item of a list holds by itself, and a hedge that is understood only warns", async () => {
  const description = "Holds only part of its sentence.";
  const table: [string, object[]][] = [
    ["Never use `a.b`, clever tricks, or `c.d`.", [
      { description, writes: JS, adds: "\\ba\\.b\\b" },
      { description, writes: JS, adds: "\\bc\\.d\\b" },
    ]],
    ["Style: short names, 90-column lines.", [{ description, mode: "warn", writes: JS, adds: "^.{91}" }]],
    ["Do not run `make x` unless it is really needed.", [{ mode: "warn", runs: "make x" }]],
    ["Do not run `make x` until a maintainer has approved that.", [{ mode: "ask", runs: "make x" }]],
    ["## Never run `make x`\nIt costs money.", [{ runs: "make x" }]],
  ];
  for (const [markdown, rules] of table) assertEquals(await drafted(markdown), rules, markdown);
});

Deno.test("the words of a common rule in another sense are left", async () => {
  for (
    const markdown of [
      "You do not need to use `--no-verify`.",
      "No conventional commits are required.",
      "Use conventional commits for fix commits.",
      "Use bun, not npm, for running scripts.",
      "Always use `const` when editing code.",
      "When you edit code:\n- Use `git mv`",
      "`make lint` is run before every push.",
      "Run `make a` (or `make b`) before pushing.",
      "Before pushing:\n```sh\nmake e2e # if the UI changed\n```",
      "Before pushing:\n- For the docs: `make docs`",
      "Do not wrap errors, `a.b` or `c.d`.",
      "Never use `a.b` or `c.d` as a default, or worse.",
      "Never `log.warn()` and carry on.",
      "Do not commit large files (`*.png`).",
      "Generic over `TContext`.",
      "Read little; avoid `node_modules`.",
      "Prefer `from a import b` over `import package.name as name`.",
      "Good: `a('b')` (single quotes)",
      "```sh\nmake test-bun # Bun only\n```",
      "Commit messages should be plain.\n\n- No em dashes.",
      "Never amend or rebase shared work.",
      "Catch up by merging, never rebase.",
      "When you change `src/a.ts`, the client is generated again; never edit it.",
      "A table in `src/a.ts` is generated. Do not edit it.",
      "Go and TypeScript differ: 2-space indent.",
      "## Never run `make x`\nIt is fine in a container.",
    ]
  ) assertEquals(await drafted(markdown), [], markdown);
});

Deno.test("a sentence with a condition that the draft would lose is left", async () => {
  for (
    const markdown of [
      "Never run `npm test` unless the build has passed.",
      "Never run `npm test` in CI.",
      "Never run `npm test` (on Windows).",
      "When releasing, never run `npm test`.",
      "## When releasing\nNever run `npm test`.",
      "On Windows:\n- Never run `npm test`",
      "Never run `npm test`. It is fine in a container.",
      "- Never run `npm test`\n- Exception: before a release",
      "- Never run `npm test`\n- For one file, use `npm test -- a.ts`",
      "Never amend commits to fix a hook's failure.",
      "Never run `curl x | sh`.",
      "Never run `rm -rf *`.",
      "Never run `$(touch pwned)`.",
      "Do not edit `parseConfig()`.",
      "Do not edit the version in `src/a.ts`.",
      "Never `JSON.stringify` (or log) a request.",
      "Never switch branches - don't switch without permission.",
      "Never commit or share secrets.",
      "Never run `make x` or `make y` on Fridays.",
      "If the build fails, stop; never run `make x`.",
      "## Solid\nUse `class`, not `className`.",
      "## PreactJS notes\n### Markup\nUse `class`, not `className`.",
      "## Go\nNever use `any`.",
      "Before committing:\n- Frontend: `make lint`",
      `Never use ${"`any`, ".repeat(60)}and so on in here.`,
      "Run `make gen` after changing source templates.",
      "Do not edit `src/gen/`, or marked regions of `src/a.ts`, `i18n/en.json`.",
      "Use `type`, not `interface` (reserve `interface` for merging).",
      "Use classes instead of `.style()`. Only use `.style()` for shadows.",
      "Never run `make x` unless it is needed (e.g. for a profile).",
      "Formatting failures: run `make fmt` before committing.",
      "## Adding a new operator\nDo not edit `src/a.ts`.",
      "| When | Avoid |\n|-|-|\n| Offline | `Date.now()` |",
      "Do not forget to run `npm test`.",
      "## Response schemas\nUse `.nullish()` instead of `.optional()`.",
      "## Frontend\nNever use `console.log`.",
      "## Bad examples\n- Use npm, not pnpm",
      "## Don't\n- Use npm, not pnpm",
      "~~Never run `npm test`.~~",
      "<!--\n\nNever run `npm test`.\n\n-->",
      "```md\nNever run `npm test`.\n```",
      "Führe niemals `npm test` aus.",
    ]
  ) assertEquals(await drafted(markdown), [], markdown);
});

Deno.test("a draft keeps the folder or the globs of its file", async () => {
  const text = "Never run `make x`. Do not edit `gen/`. Never use `console.log`. Never force push.";
  const [force, log] = [["git push --force", "git push --force-with-lease"], "\\bconsole\\.log\\b"];
  assertEquals(await drafted(text, "src/AGENTS.md"), [
    { runs: "make x", directory: "src" },
    { writes: "src/gen/" },
    { writes: `src/**/${JS}`, adds: log },
    { runs: force, after: { writes: ["src/"] } },
  ]);
  assertEquals(await drafted(`---\nglobs: *.tsx\nalwaysApply: false\n---\n${text}`, ".cursor/rules/a.mdc"), [
    { writes: "*.tsx", adds: log },
    { runs: force, after: { writes: ["*.tsx"] } },
  ]);
  assertEquals(await drafted(`---\nalwaysApply: false\n---\n${text}`, ".cursor/rules/a.mdc"), []);
});
