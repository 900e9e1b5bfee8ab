import { builtinGates } from "../../hooks/catalog.ts";
import { unlessSettled } from "../../lib/cli/wiring/unless_settled.ts";
import { defineGate } from "../../lib/engine/gate.ts";
import { handlePayload } from "../../lib/engine/handle_payload.ts";
import { readLedger } from "../../lib/ledger/read.ts";
import { writeGrants } from "../../lib/policy/grants.ts";
import { Agent, approvePolicy, type Call, projectOf } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit, preToolUse } from "../support/process.ts";
import { CHECKOUT, repository, type Sandbox } from "../support/sandbox.ts";

const TOKEN = `ghp_${"aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"}`;
const FILES = { "a.ts": "export const a = 1;\n", "docs/guide.md": "# Guide\n", "leak.ts": `const key = "${TOKEN}";\n` };
const read = (file_path: string) => ({ tool: "Read", input: { file_path } });
const grep = (path: string, output_mode: string) => ({ tool: "Grep", input: { pattern: "a", path, output_mode } });
const project = (policy = {}) => approvePolicy(repository(FILES), policy);

/** Sends the event before a call, and gives the payload of the one after it. */
async function begin(
  sandbox: Sandbox,
  call: Call,
  { gates = builtinGates, origin = "local", id = crypto.randomUUID() } = {},
) {
  const payload = preToolUse(sandbox, call, { tool_use_id: id });
  await handlePayload({ gates, origin, contract: "claude", cwd: sandbox.root, confined: true }, () => payload);
  return JSON.stringify({ ...payload, hook_event_name: "PostToolUse", tool_response: "It's \\n 100% $done" });
}

/** Whether the wired command would start the hook, which must then get the payload whole. */
async function starts(sandbox: Sandbox, stdin: string, shell = "sh") {
  const { code, stdout, stderr } = await sandbox.run([shell, "-c", unlessSettled("exec cat", "claude local")], {
    stdin,
  });
  assertEquals([code, stderr, stdout], [0, "", stdout && stdin]);
  return stdout !== "";
}

async function ends(sandbox: Sandbox, calls: Call[]) {
  const started = [];
  for (const call of calls) if (await starts(sandbox, await begin(sandbox, call))) started.push(call);
  return started;
}

Deno.test("no hook starts after a call that shows only what was judged", async () => {
  using sandbox = await project();
  const settled = [
    read("a.ts"),
    grep("a.ts", "content"),
    grep("docs", "files_with_matches"),
    { tool: "Glob", input: { pattern: "**/*.ts" } },
    "git status --short && ls docs | head -5",
    "sed -n 1,20p a.ts | grep -n a",
  ];
  assertEquals(await ends(sandbox, settled), []);
});

Deno.test("the hook starts after a call whose output or effects cannot be foreseen", async () => {
  using sandbox = await project({ gates: { "secret-read": "off" } });
  const open = [
    ...[read("leak.ts"), read("missing.ts"), grep("docs", "content"), "cat leak.ts", "grep -rn a docs", "echo $NAME"],
    ...["git log -p", "git status -sv", "ps aux", "some-tool", "ls > list.txt", "sed -i s/a/b/ a.ts"],
    { tool: "mcp__files__read_file", input: { path: "a.ts" } },
    { tool: "Edit", input: { file_path: "a.ts", old_string: "1", new_string: "2" } },
    { tool: "TodoWrite", input: { todos: [] } },
  ];
  assertEquals(await ends(sandbox, open), open);
});

Deno.test("the hook starts when the policy in force, or a team's gate, needs the end of a read", async () => {
  using sandbox = await project();
  assertEquals(await ends(sandbox, [read("docs/guide.md")]), []);
  const rule = { id: "guide-first", writes: "*.ts", require: { after: [{ reads: "docs/**" }] }, message: "Read it." };
  await approvePolicy(sandbox, { rules: [rule] });
  assertEquals(await ends(sandbox, [read("a.ts"), read("docs/guide.md")]), [read("docs/guide.md")]);

  const own = defineGate({ id: "own", description: "Sees all.", on: "PostToolUse", mode: "warn", check: () => [] });
  const id = crypto.randomUUID();
  await begin(sandbox, read("a.ts"), { origin: "plugin", id });
  assertEquals(await starts(sandbox, await begin(sandbox, read("a.ts"), { gates: [...builtinGates, own], id })), true);
});

Deno.test("reads side by side are told apart, and a note that is missing or damaged starts the hook", async () => {
  using sandbox = await project();
  const note = ".gatekit/settled-claude-local", payloads = [];
  for (const call of [read("a.ts"), grep("docs", "content"), read("a.ts")]) payloads.push(await begin(sandbox, call));
  for (const shell of ["sh", "bash"]) {
    assertEquals(await Promise.all(payloads.map((one) => starts(sandbox, one, shell))), [false, true, false]);
  }
  for (const text of ["", "1 \n", "1 * $(exit)\n", sandbox.read(note).replace("1", "2")]) {
    assertEquals(await starts(sandbox.write({ [note]: text }), payloads[0]), true);
  }
  Deno.removeSync(sandbox.path(note));
  assertEquals(await starts(sandbox, payloads[0]), true);
});

Deno.test("the plugin's commands skip the end of a read, mask other output, and replay counts the read", async () => {
  using sandbox = await project();
  const { hooks } = JSON.parse(Deno.readTextFileSync(`${CHECKOUT}/hooks/hooks.json`));
  const send = async (event: string, call: Call, id: string) => {
    const fields = { hook_event_name: event, tool_use_id: id, tool_response: TOKEN };
    const stdin = JSON.stringify(preToolUse(sandbox, call, fields)), env = { CLAUDE_PLUGIN_ROOT: CHECKOUT };
    return (await sandbox.run(["sh", "-c", hooks[event][0].hooks[0].command], { env, stdin })).stdout;
  };
  await send("PreToolUse", read("docs/guide.md"), "t1");
  assertMatch(await send("PostToolUse", grep("docs", "content"), "t2"), /secret-output/);
  assertEquals(await send("PostToolUse", read("docs/guide.md"), "t1"), "");
  const entries = [...readLedger(projectOf(sandbox).store)].filter(({ tool }) => tool?.id === "t1");
  assertEquals(entries.map(({ event, settled }) => [event, settled]), [["PreToolUse", true]]);

  await begin(sandbox, { tool: "Write", input: { file_path: "b.ts", content: "" } });
  const rule = { id: "guide-first", writes: "*.ts", require: { after: [{ reads: "docs/**" }] }, message: "Read it." };
  sandbox.write({ "gatekit.jsonc": JSON.stringify({ rules: [rule] }) });
  const { calls, newlyStopped } = JSON.parse((await gatekit(sandbox, ["replay", "--json"])).stdout);
  assertEquals([calls, newlyStopped], [2, 0]);
});

Deno.test("no checkpoint is taken for a call that is denied, or that stays on a server", async () => {
  using sandbox = await project();
  const looks = async (call: Call) => {
    await new Agent(sandbox).tries(call);
    return "undo" in ([...readLedger(projectOf(sandbox).store)].at(-1)!.gateMs ?? {});
  };
  for (const call of ["git commit -anm wip", "gh pr view 3", "git branch -a"]) assertEquals(await looks(call), false);
  for (const call of ["git commit -am wip", "gh pr checkout 3", "git branch a"]) assertEquals(await looks(call), true);
  writeGrants(projectOf(sandbox).store, { calls: {}, pauses: { "skip-hooks": { from: 0, until: Date.now() + 1e6 } } });
  assertEquals(await looks("git commit -anm wip"), true);
});
