// The journal says which files a session changed, but not by which tool or command. Rules that ask for that note it here.
import { keepsJournal } from "../../../lib/engine/checkpoints.ts";
import type { Finding } from "../../../lib/engine/gate.ts";
import type { Rule } from "../../../lib/rules/rule.ts";
import type { Call } from "./call.ts";
import { isOnCalls } from "./changes.ts";
import type { DueRule } from "./due_moments.ts";
import type { Memory } from "./memory.ts";
import { select } from "./select.ts";

const MAX_NOTED = 200;

/** A rule, with what the session has noted for it. */
export function dueRule(rule: Rule, memory: Memory): DueRule {
  const onlyNoted = isOnCalls(rule) || Boolean(rule.except?.runs ?? rule.except?.tool);
  return { rule, noted: Object.keys(memory.changed?.[rule.id] ?? {}), onlyNoted };
}

/** Judges a call's commits and pushes. `changed` is the rule's notes, when the call adds to them. */
export async function followDue(
  rule: Rule,
  call: Call,
  memory: Memory,
): Promise<{ findings: Finding[]; changed?: Record<string, string> }> {
  const due = dueRule(rule, memory), noted = new Set(due.noted), { change } = rule.require!;
  const hasJournal = keepsJournal(call.context.inForce);
  const followed = hasJournal ? due.onlyNoted ? [rule] : [] : [rule, ...change ? [{ writes: change }] : []];
  for (const conditions of followed) {
    for await (const { file } of select(conditions, call)) if (noted.add(file!.path).size >= MAX_NOTED) break;
  }
  const isDue = call.actions.some(({ git }) => git?.name === "commit" || git?.name === "push");
  const findings = isDue ? await (await import("./due_moments.ts")).dueInCall({ ...due, noted: [...noted] }, call) : [];
  const changed = Object.fromEntries([...noted].map((path) => [path, "seen"]));
  return { findings, changed: noted.size > due.noted.length ? changed : undefined };
}
