import { callOf } from "../../../hooks/gates/rules/call.ts";
import { isDueAt, unmetBy } from "../../../hooks/gates/rules/due.ts";
import { select } from "../../../hooks/gates/rules/select.ts";
import { defineGate, type Gate } from "../../engine/gate.ts";
import { predictedChanges } from "../../simulate/changes.ts";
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
import { MAIN, matchesGlobs } from "../../../hooks/gates/rules/globs.ts";
import { shellWords } from "../../base/quote.ts";

/** What a rule alone says of one of its examples, in the project as it is. Nothing is run or stored. */
export async function tryExample(
  rule: Rule,
  { call, after = [], branch, agent, worktree = MAIN, typed }: RuleExample,
  compiled: CompiledPolicy,
  project: Project,
  kind: "catches" | "spares" = "catches",
): Promise<string | undefined> {
  if (rule.branch && branch !== undefined && !matchesGlobs(rule.branch, branch)) return undefined;
  if (rule.worktree && !matchesGlobs(rule.worktree, worktree)) return undefined;
  if (typed !== undefined && rule.typed === !typed) return undefined;
  // What the example states, or takes for granted, is not looked up in the project.
  const settled = { branch: undefined, worktree: undefined, ...typed !== undefined && { typed: undefined } };
  const policy = { ...compiled.policy, gates: {}, rules: [{ ...rule, ...settled, mode: "deny" as const }] };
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
  // Where a push goes must not depend on the branch that happens to be checked out.
  const checkout = shellWords(["git", "checkout", "-B", branch ?? "example"]);
  const event = await eventOf(rule.pushes && typeof call === "string" ? `${checkout}\n${call}` : call, project);
  if (agent && agent !== MAIN) event.agent = { id: "example", type: agent };
  const { change, companion, before } = rule.require ?? {};
  if (before && rule.require!.after) {
    const { findings } = await processEvent(event, how);
    await processEvent({ ...event, name: "PostToolUse", result: { outcome: "success", output: undefined } }, how);
    // If the debt is not due at a stop, it is at a commit or push.
    const next: HookEvent = before.includes("stop")
      ? { ...event, name: "Stop", tool: undefined, stop: { message: "", repeated: false, waiting: false } }
      : await eventOf(`git ${before[0]}`, project);
    return (findings[0] ?? (await processEvent(next, how)).findings[0])?.cause;
  }
  // A lone write has always passed under `require.change`, and released policies may say so in `spares`.
  const looksAhead = companion || (change && (kind === "catches" || isDueAt("push", rule)));
  const judges = looksAhead ? [...gates, asIfDue(rule)] : gates;
  return (await processEvent(event, { ...how, gates: judges })).findings[0]?.cause;
}

/** Judges a call's own changes as if the commit, push or stop came next. */
function asIfDue(rule: Rule): Gate {
  return defineGate({
    id: "due",
    description: "A demand that falls due later is met by the call itself.",
    on: "PreToolUse",
    mode: "deny",
    async *check(context) {
      const call = await callOf(context, true), changes = predictedChanges(call.actions, context.deadline);
      const hits = await Array.fromAsync(select({ ...rule, branch: undefined, worktree: undefined }, call));
      yield* unmetBy(rule, hits.map(({ file }) => file!.path), changes, call).map(({ finding }) => finding);
    },
  });
}

async function eventOf(call: RuleExample["call"], { root }: Project): Promise<HookEvent> {
  const event = { host: claude.id, session: "test", cwd: root };
  if (typeof call === "object" && "prompt" in call) return { ...event, name: "UserPromptSubmit", prompt: call.prompt };
  const { tool, input } = typeof call === "string" ? { tool: "Bash", input: { command: call } } : call;
  return { ...event, name: "PreToolUse", tool: await toolCall(tool, input) };
}
