// VS Code itself does not run here. How it starts hooks and reads their replies is taken from its source:
// hookSchema.ts, hookExecutor.ts, chatHookService.ts and toolCallingLoop.ts.
import { approvePolicy, ledgerOf } from "../support/agent.ts";
import { builtinGates } from "../../hooks/catalog.ts";
import { handlePayload } from "../../lib/engine/handle_payload.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";
import { DIALECTS, vscodeEvent } from "./dialects.ts";
import { vscodeReads } from "./vscode_host.ts";

const POLICY = {
  checks: { test: { run: "true" } },
  require: { stop: ["test"] },
  rules: [
    { id: "generated", writes: "gen/**", message: "Regenerate it." },
    { id: "no-any", writes: "**/*.ts", adds: "as any", message: "Give it a type." },
    { id: "no-issues", tool: "mcp__github__create_issue", message: "Ask first." },
  ],
};
const TASKS = `{
  // As VS Code writes it.
  "tasks": [
    { "label": "reset", "type": "shell", "command": "git", "args": ["reset", "--hard"] },
    { "label": "fresh", "dependsOn": ["reset", "fresh"] },
    { "label": "list", "type": "shell", "command": "ls", "options": { "cwd": "\${workspaceFolder}/gen" } },
  ]
}`;

async function project() {
  const scripts = JSON.stringify({ scripts: { wipe: "git reset --hard" } });
  const files = { "a.ts": "", "gen/b.ts": "one", ".vscode/tasks.json": TASKS, "package.json": scripts };
  return (await approvePolicy(repository(files), POLICY)).commit().write({
    "a.ts": "mine",
    ".env": "PASSWORD=plain-old-words\n",
  });
}

/** Sends one event through each of these wirings in turn, and reads the replies together. */
async function fire(sandbox: Sandbox, contracts: string[], event: string, fields: object) {
  const payload = vscodeEvent(event, fields, { cwd: sandbox.root, session: contracts.join("-") }), replies = [];
  for (const contract of contracts) {
    const setup = {
      gates: builtinGates,
      contract,
      origin: "local",
      cwd: sandbox.root,
      home: sandbox.home,
      confined: true,
    };
    replies.push(await handlePayload(setup, () => payload));
  }
  return vscodeReads(event, replies);
}

const call = (tool_name: string, tool_input: object) => ({ tool_name, tool_input, tool_use_id: crypto.randomUUID() });

Deno.test("vscode: each of its tools is judged by what it would do", async () => {
  using sandbox = await project();
  const at = (name: string) => sandbox.path(name), workspaceFolder = sandbox.root;
  const swap = (name: string, oldString: string) => ({ filePath: at(name), oldString, newString: "two" });
  const cases: [string, object, string?][] = [
    ["run_in_terminal", { command: "git reset --hard", explanation: "Tidy", mode: "async" }, "lost-work"],
    ["send_to_terminal", { id: "1", command: "git reset --hard" }, "lost-work"],
    ["get_terminal_output", { id: "1" }],
    [
      "create_and_run_task",
      { workspaceFolder, task: { label: "x", command: "git reset", args: ["--hard"] } },
      "lost-work",
    ],
    ["run_task", { workspaceFolder, id: "shell: reset" }, "lost-work"],
    ["run_task", { workspaceFolder, id: "fresh" }, "lost-work"],
    ["run_task", { workspaceFolder, id: "npm: wipe" }, "lost-work"],
    ["run_task", { workspaceFolder, id: "list" }],
    ["run_task", { workspaceFolder, id: "made by an extension" }],
    ["replace_string_in_file", swap("gen/b.ts", "one"), "generated"],
    ["multi_replace_string_in_file", { replacements: [swap("a.ts", "mine"), swap("gen/b.ts", "one")] }, "generated"],
    ["multi_replace_string_in_file", { replacements: [swap(".gatekit/policy.json", "deny")] }, "self-protection"],
    ["multi_replace_string_in_file", { replacements: [swap("a.ts", "mine")] }],
    ["insert_edit_into_file", { filePath: at("a.ts"), code: "// ...existing code...\nconst b = a as any;" }, "no-any"],
    ["insert_edit_into_file", { filePath: at("a.ts"), code: "// ...existing code...\nconst b = a;" }],
    ["apply_patch", { input: `*** Begin Patch\n*** Add File: ${at("gen/c.ts")}\n+x\n*** End Patch` }, "generated"],
    ["edit_notebook_file", { filePath: at("gen/n.ipynb"), editType: "insert", newCode: "1" }, "generated"],
    ["grep_search", { query: "password", isRegexp: false }, "secret-read"],
    ["file_search", { query: "PASSWORD" }],
    ["mcp_github_create_issue", { title: "x" }, "no-issues"],
    ["create_file", { filePath: at(".vscode/settings.json"), content: '{"chat.useHooks": false}' }, "self-protection"],
    ["create_file", { filePath: at(".vscode/settings.json"), content: '// Ours\n{"editor.tabSize": 2,}' }],
  ];
  for (const [name, input, gate] of cases) {
    const { refusals } = await fire(sandbox, ["vscode"], "PreToolUse", call(name, input));
    assertEquals(refusals[0]?.match(/^\[(.+?)\]/)?.[1], gate, `${name} ${JSON.stringify(input)}: ${refusals}`);
  }
});

for (const contracts of [["vscode"], ["copilot"], ["claude"], ["copilot", "vscode", "claude"]]) {
  Deno.test(`vscode: a turn is guarded exactly once through the wiring of ${contracts.join(", ")}`, async () => {
    using sandbox = await project();
    const send = (event: string, fields: object) => fire(sandbox, contracts, event, fields);
    const start = await send("SessionStart", { source: "new" });
    await send("UserPromptSubmit", { prompt: "Go." });
    const reset = await send("PreToolUse", call("run_in_terminal", { command: "git reset --hard" }));
    const write = call("create_file", { filePath: sandbox.path("new.ts"), content: "1" });
    assertEquals((await send("PreToolUse", write)).refusals, []);
    sandbox.write({ "new.ts": "1" });
    await send("PostToolUse", { ...write, tool_response: "" });
    const stop = await send("Stop", { stop_hook_active: false });

    assertEquals([start.contexts.length, reset.refusals.length, stop.refusals.length], [1, 1, 1]);
    assertMatch(`${reset.refusals}\n${stop.refusals}`, /^\[lost-work\][^]*\n\[stop-evidence\]/);
    assertEquals(ledgerOf(sandbox).map(({ host }) => host), Array(6).fill("vscode"));
  });
}

Deno.test("Copilot CLI is answered in its own form through VS Code's wiring", async () => {
  using sandbox = await project();
  const { shell, refusal } = DIALECTS.copilot;
  const setup = { gates: builtinGates, contract: "vscode", origin: "local", cwd: sandbox.root, confined: true };
  const reply = await handlePayload(
    setup,
    () => ({ ...shell("git reset --hard", { cwd: sandbox.root, session: "s" }) }),
  );
  assertMatch(refusal(reply)!, /^\[lost-work\]/);
  assertEquals(ledgerOf(sandbox).map(({ host }) => host), ["copilot"]);
});
