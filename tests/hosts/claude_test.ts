import { claude } from "../../lib/hosts/claude.ts";
import { toolCall } from "../../lib/hosts/payload.ts";
import { Agent } from "../support/agent.ts";
import { assert, assertEquals } from "../support/assert.ts";
import { repository } from "../support/sandbox.ts";

const PAYLOADS = `${import.meta.dirname}/payloads/claude`;
const captured = (name: string) => JSON.parse(Deno.readTextFileSync(`${PAYLOADS}/${name}.json`));

function decode(name: string) {
  const payload = captured(name);
  return claude.decode(payload, { name: payload.hook_event_name, hostName: payload.hook_event_name, cwd: "/" });
}

Deno.test("claude: every captured event of a harmless session passes in silence", async () => {
  using sandbox = repository({ "a.ts": "export const a = 1;\n" });
  const agent = new Agent(sandbox);
  const seen = new Set();
  for (const { name } of Deno.readDirSync(PAYLOADS)) {
    if (!name.endsWith(".json") || name.includes("compact")) continue;
    const payload = JSON.parse(
      Deno.readTextFileSync(`${PAYLOADS}/${name}`).replaceAll("/home/dev/project", sandbox.root),
    );
    if (!(payload.hook_event_name in claude.events)) continue;
    const { answer } = await agent.send(payload.hook_event_name, payload);
    assertEquals(claude.encode(answer, { name: payload.hook_event_name, hostName: "", cwd: "/" }), {}, name);
    seen.add(payload.hook_event_name);
  }
  assertEquals(Object.keys(claude.events).filter((name) => !seen.has(name)), [
    "Elicitation",
    "TaskCompleted",
    "PreSkillShellCommand",
  ]);
});

Deno.test("claude.decode() believes in success only when the command ended well", async () => {
  const outcomes = {
    "PostToolUse.Bash": "success",
    "PostToolUseFailure.Bash": "failure",
    "PostToolUse.Bash.no-match": "failure",
    "PostToolUse.Bash.background": "unknown",
    "PostToolUse.Bash.timeout": "unknown",
    "PostToolUse.Agent.background": "unknown",
  };
  for (const [name, outcome] of Object.entries(outcomes)) {
    assertEquals((await decode(name))?.result?.outcome, outcome, name);
  }
});

Deno.test("claude.decode() tells a wait from a stop, and compaction from a subagent", async () => {
  assertEquals((await decode("Stop.background"))?.stop, { message: "waiting", repeated: false, waiting: true });
  assertEquals((await decode("Stop.active"))?.stop, { message: "t1", repeated: true, waiting: false });
  assertEquals((await decode("PreToolUse.Bash.subagent"))?.agent?.type, "general-purpose");
  assertEquals(await decode("SubagentStop.compaction"), undefined);
});

Deno.test("claude.encode() prints no null, and never allows", () => {
  const source = { name: "PreToolUse", hostName: "PreToolUse", cwd: "/" } as const;
  assertEquals(JSON.parse(claude.encode({ block: { kind: "deny", reason: "No." }, output: null }, source).stdout!), {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: "No." },
  });
  assert(!claude.encode({ context: "Mind this." }, source).stdout!.includes("permissionDecision"));
  assert(!claude.wiring.events.includes("WorktreeCreate"));
});

Deno.test("toolCall() groups native and MCP tools by the words of their action", async () => {
  const groups = {
    read: ["Grep", "Glob", "mcp__fs__read_text_file", "mcp__writer__getFile", "mcp__ci__list_workflow_runs"],
    write: ["NotebookEdit", "MultiEdit", "mcp__fs__WRITE_FILE", "mcp__read__Edit-File", "mcp__notes__save"],
    shell: ["Monitor", "mcp__desk__execute_command", "mcp__ide__runInTerminal"],
    delegation: ["Agent", "Task", "Workflow", "mcp__team__spawn_agent"],
    question: ["AskUserQuestion", "mcp__chat__ask_user"],
    research: ["WebFetch", "WebSearch", "mcp__exa__web_search", "mcp__context7__get-library-docs"],
    other: ["TodoWrite", "TaskCreate", "CronCreate", "ToolSearch", "KillShell", "ExitPlanMode"],
  };
  for (const [group, names] of Object.entries(groups)) {
    for (const name of names) {
      assertEquals((await toolCall(name, group === "shell" ? { command: "ls" } : {})).group, group, name);
    }
  }
});

Deno.test("toolCall() reads paths, content, commands and briefs from their usual fields", async () => {
  const files = async (name: string, input: Record<string, unknown>) =>
    JSON.parse(JSON.stringify((await toolCall(name, input)).files));
  assertEquals(await files("mcp__fs__read_multiple_files", { paths: ["a", "b"] }), [
    { kind: "read", path: "a" },
    { kind: "read", path: "b" },
  ]);
  assertEquals(await files("mcp__x__writeFile", { filePath: "a", contents: "x" }), [{
    kind: "write",
    path: "a",
    text: "x",
  }]);
  assertEquals(await files("mcp__fs__move_file", { source: "a", destination: "b" }), [{
    kind: "move",
    path: "a",
    to: "b",
  }]);
  assertEquals(await files("mcp__fs__edit_file", { path: "a", edits: [{ oldText: "1", newText: "2" }] }), [
    { kind: "edit", path: "a", text: "2", replaces: "1", everywhere: false },
  ]);
  assertEquals(await files("mcp__fs__delete_file", { path: "a" }), [{ kind: "delete", path: "a" }]);
  assertEquals(await files("mcp__github__delete_file", { owner: "o", repo: "r", path: "a" }), []);
  assertEquals((await toolCall("mcp__sh__run", { command: "rm", args: ["it's"] })).command, `rm 'it'\\''s'`);
  assertEquals((await decode("PreToolUse.Monitor"))?.tool?.command, "echo approve 1234");
  assertEquals((await decode("PreToolUse.Agent"))?.tool?.brief, "list files");
});
