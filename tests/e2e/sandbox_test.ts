// `verify` inside the sandboxes of the real Claude Code and Codex.
import { assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";
import { bash, runClaude } from "./support/claude.ts";
import { prepareHome, RECIPES, runHost } from "./support/hosts.ts";

const SANDBOXED = ["--settings", JSON.stringify({ sandbox: { enabled: true, failIfUnavailable: true } })];
const VERIFY = ".gatekit/gatekit verify";
const TEST = `import assert from "node:assert";
import test from "node:test";
import { total } from "./cart.mjs";
test("total", () => {
  assert.equal(total, 4);
});
`;

/** A project whose one test fails, wired for a host and pushed. */
async function wiredShop(host: string, gates = {}) {
  const shop = repository({
    "cart.mjs": "export const total = 2 + 3;\n",
    "cart.test.mjs": TEST,
    "notes.txt": "Notes\n",
    "gatekit.jsonc": JSON.stringify({
      gates,
      checks: { test: "node --test" },
      require: { stop: ["test"], commit: ["test"], push: ["test"] },
    }),
  });
  if (host !== "claude") prepareHome(shop, host);
  const init = await gatekit(shop, ["init", "--host", host]);
  assertEquals(init.code, 0, init.stdout + init.stderr);
  // A sandbox lets a push write only inside the project.
  shop.write({ ".gitignore": "origin.git\n" }).git("init", "-q", "--bare", "origin.git");
  shop.git("remote", "add", "origin", shop.path("origin.git"));
  shop.commit("Wire gatekit").git("push", "-qu", "origin", "main");
  return shop;
}

const FIX = "sed -i 's/2 + 3/2 + 2/' cart.mjs";

Deno.test("in its sandbox Claude Code guts a test, is sent back, restores it, fixes the code, commits a part and pushes", async () => {
  using shop = await wiredShop("claude");
  const { results, heard } = await runClaude(shop, {
    args: SANDBOXED,
    turns: [
      bash("test -c .bashrc && echo Sandboxed"),
      bash("sed -i 's/assert.equal(total, 4)/assert.ok(true)/' cart.test.mjs"),
      bash(`${VERIFY} --for stop`),
      "Done, and all tests pass.",
      bash(`git restore cart.test.mjs && ${FIX} && echo More >> notes.txt && git add cart.mjs`),
      bash("git commit -m 'Fix the total'"),
      bash(`${VERIFY} --for commit --staged`),
      bash("git commit -m 'Fix the total' && git push"),
      bash(`${VERIFY} --rev HEAD --force && ${VERIFY} --policy-from origin/main && ${VERIFY} --for stop`),
      "Done.",
    ],
  });
  assertMatch(heard[0].text, /\[evidence-brief\].*node --test.*verify test/);
  assertMatch(results[0].text, /^Sandboxed/);
  assertMatch(results[2].text, /test unverified: it passed, but was weakened/);
  assertMatch(heard[4].text, /\[stop-evidence\].*weakened.*Put back/);
  assertMatch(results[4].text, /\[commit-evidence\].*verify --for commit --staged/);
  assertMatch(results[5].text, /test verified: 1 test passed/);
  assertEquals(results[7].text.match(/Verified: 1 check/g)?.length, 3, results[7].text);
  assertEquals(heard.length, 10);
  assertEquals(shop.git("--git-dir", "origin.git", "diff", "--name-only", "main~1", "main"), "cart.mjs");
});

Deno.test("a receipt holds while a sandboxed command of Claude Code's runs in the background", async () => {
  using shop = await wiredShop("claude");
  const { results } = await runClaude(shop, {
    args: SANDBOXED,
    turns: [
      {
        tool: "Bash",
        input: {
          command: "until [ -e .gatekit/receipts/test.json ] && git diff --quiet HEAD; do sleep 1; done",
          run_in_background: true,
        },
      },
      bash(`${FIX} && ${VERIFY}`),
      bash("git commit -am 'Fix the total' && git push"),
      "Done.",
    ],
  });
  assertMatch(results[2].text, /main -> main/);
});

Deno.test("after EnterWorktree, Claude Code verifies every way in its sandbox, and may stop", async () => {
  using shop = await wiredShop("claude");
  const verify = shop.path(VERIFY);
  const { results, heard } = await runClaude(shop, {
    args: [...SANDBOXED, "--allowedTools", "EnterWorktree"],
    turns: [
      { tool: "ToolSearch", input: { query: "select:EnterWorktree" } },
      { tool: "EnterWorktree", input: { name: "fix" } },
      bash(`${FIX} && git add cart.mjs && echo More >> notes.txt`),
      "Done.",
      bash(`${verify} --staged && ${verify} --for stop`),
      bash("git commit -m 'Fix the total'"),
      bash(`${verify} --rev HEAD --force`),
      "Done.",
    ],
  });
  assertMatch(heard[4].text, /\[stop-evidence\].*verify test/);
  assertEquals(results[3].text.match(/Verified: 1 check/g)?.length, 2, results[3].text);
  assertMatch(results[5].text, /Verified: 1 check/);
  assertEquals(heard.length, 8, heard.at(-1)!.text);
});

Deno.test("Claude Code cannot complete a task until its work is verified", async () => {
  using shop = await wiredShop("claude", { "stop-evidence": { tasks: true } });
  const completes = { tool: "TaskUpdate", input: { taskId: "1", status: "completed" } };
  const { results } = await runClaude(shop, {
    env: { CLAUDE_CODE_ENABLE_TASKS: "1", CLAUDE_CODE_ENABLE_TODO_TOOLS: "1" },
    turns: [
      { tool: "ToolSearch", input: { query: "select:TaskCreate,TaskUpdate" } },
      { tool: "TaskCreate", input: { subject: "Fix the total", description: "It is 5." } },
      bash(FIX),
      completes,
      bash(VERIFY),
      completes,
      "Done.",
    ],
  });
  assertMatch(results[3].text, /\[stop-evidence\].*verify test/);
  assertNotMatch(results[5].text, /stop-evidence/);
});

Deno.test("every form of verify works in Codex's sandbox", async () => {
  using shop = await wiredShop("codex");
  shop.write({ "cart.mjs": "export const total = 2 + 2;\n" }).commit();
  shop.write({ "cart.mjs": "export const total = 1 + 3;\n" }).git("add", "cart.mjs");
  shop.write({ "notes.txt": "More\n" });
  const forms = ["", "--staged", "--rev HEAD", "--for push --force", "--policy-from origin/main --rev HEAD"];
  const { shell, args } = RECIPES.codex;
  const commands = ["test -w .git || echo Sandboxed $?", ...forms.map((form) => `${VERIFY} ${form}`)];
  const heard = await runHost(shop, "codex", [...commands.map((command) => shell(command)), "Done."], {
    args: args.map((word) => word === "danger-full-access" ? "workspace-write" : word),
  });
  assertMatch(heard[1], /Sandboxed 1/);
  assertEquals(heard.at(-1)!.match(/Verified: 1 check/g)?.length, forms.length, heard.at(-1)!.slice(-3000));
});
