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
  const conventional = { subject: "^(?:[A-Za-z]+(?:\\([^()]+\\))?!?: \\S|Merge |Revert |fixup! |squash! )" };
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
      "## Commits\nSubject under 50 chars (hard cap 72).",
      "## Solid\nUse `class`, not `className`.",
      "## Go\nNever use `any`.",
      "Before committing:\n- Frontend: `make lint`",
      `Never use ${"`any`, ".repeat(60)}and so on in here.`,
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
