import { ruleGates } from "../../../hooks/gates/rules/manifest.ts";
import { processEvent } from "../../engine/process_event.ts";
import { claude } from "../../hosts/claude.ts";
import type { HookEvent } from "../../hosts/event.ts";
import { toolCall } from "../../hosts/payload.ts";
import type { Project } from "../../ledger/project.ts";
import { newSession } from "../../ledger/session.ts";
import { asIfApproved } from "../../policy/compile.ts";
import type { CompiledPolicy } from "../../policy/policy.ts";
import type { Rule, RuleExample } from "../../rules/rule.ts";
import { matchesGlobs } from "../../../hooks/gates/rules/select.ts";

/** What a rule alone says of one of its examples, in the project as it is. Nothing is run or stored. */
export async function tryExample(
  rule: Rule,
  { call, after = [], branch }: RuleExample,
  compiled: CompiledPolicy,
  project: Project,
): Promise<string | undefined> {
  if (rule.branch && branch !== undefined && !matchesGlobs(rule.branch, branch)) return undefined;
  const policy = { ...compiled.policy, gates: {}, rules: [{ ...rule, mode: "deny" as const, branch: undefined }] };
  const inForce = asIfApproved({ ...compiled, policy });
  const gates = ruleGates.filter(({ id }) => id === "rules");
  const how = { project, gates, can: claude.can, inForce, session: newSession() };
  for (const earlier of after) {
    const event = await eventOf(earlier, project);
    await processEvent(event, how);
    // A rule on repeats is about calls that failed.
    const outcome = rule.repeats && JSON.stringify(earlier) === JSON.stringify(call) ? "failure" : "success";
    await processEvent({ ...event, name: "PostToolUse", result: { outcome, output: undefined } }, how);
  }
  return (await processEvent(await eventOf(call, project), how)).findings[0]?.cause;
}

async function eventOf(call: RuleExample["call"], { root }: Project): Promise<HookEvent> {
  const event = { host: claude.id, session: "test", cwd: root };
  if (typeof call === "object" && "prompt" in call) return { ...event, name: "UserPromptSubmit", prompt: call.prompt };
  const { tool, input } = typeof call === "string" ? { tool: "Bash", input: { command: call } } : call;
  return { ...event, name: "PreToolUse", tool: await toolCall(tool, input) };
}
