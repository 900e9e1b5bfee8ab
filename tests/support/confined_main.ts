// Judges many calls in one process. `judgeConfined` starts it.
import { builtinGates } from "../../hooks/catalog.ts";
import { processEvent } from "../../lib/engine/process_event.ts";
import { claude } from "../../lib/hosts/claude.ts";
import { openProject } from "../../lib/ledger/project.ts";
import { newSession, type Session } from "../../lib/ledger/session.ts";
import type { Job } from "./confined.ts";

const { home, calls, without = [], commit, asExplain }: Job = await new Response(Deno.stdin.readable).json();
const cwd = Deno.cwd();
// Only a copy from `withSwitches` reads this.
Object.assign(globalThis, { without });
const all = without.includes("triggers") ? builtinGates.map((gate) => ({ ...gate, when: undefined })) : builtinGates;

async function judge(name: "PreToolUse" | "PostToolUse", payload: object, session: Session, ids?: string[]) {
  const event = await claude.decode({ cwd, tool_use_id: "call", ...payload }, { name, hostName: name, cwd });
  const gates = all.filter(({ id }) => ids?.includes(id) ?? true);
  const state = commit ? { commit } : { session };
  return await processEvent(event!, { project: openProject(cwd, { home }), gates, can: claude.can, ...state });
}

const results = [];
for (const { tool, input, output, gates } of calls) {
  if (asExplain) {
    const { evaluateCommand } = await import("../../lib/cli/policy.ts");
    const project = openProject(cwd, { home, readOnly: true });
    results.push(await evaluateCommand(project, `${input.command}`, cwd, tool === "Bash" ? "bash" : "powershell"));
    continue;
  }
  const payload = { session_id: crypto.randomUUID(), tool_name: tool, tool_input: input }, session = newSession();
  const before = await judge("PreToolUse", payload, session, gates);
  const after = output && await judge("PostToolUse", { ...payload, tool_response: output }, session, gates);
  results.push({ ...before, after });
}
console.log(JSON.stringify(results));
