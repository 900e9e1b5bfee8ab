import type { EventContext, Outcome } from "../../../lib/engine/gate.ts";
import type { Rule } from "../../../lib/rules/rule.ts";
import { callOf } from "./call.ts";
import { dueAtStop } from "./due_moments.ts";
import { dueRule } from "./due_notes.ts";
import { notFollowedUp } from "./follow_up.ts";
import type { Memory } from "./memory.ts";
import { followObserved } from "./observed.ts";

/** Sends back a stop while a change is not put right, or lacks another change or a command that it demands. */
export async function atStop(
  context: EventContext,
  gate: string,
  rules: Rule[],
  memory: Memory,
): Promise<Outcome<Memory>[]> {
  const call = await callOf(context, false);
  const { findings, state } = memory.open ? await followObserved(context, gate, rules, memory) : { findings: [] };
  const outcomes: Outcome<Memory>[] = [...findings, ...state ? [{ state }] : []];
  for (const rule of rules) {
    const owed = rule.mode !== "off" && rule.require?.before?.includes("stop") && memory.owed?.[rule.id];
    outcomes.push(...owed ? [notFollowedUp(rule, owed, context)] : await dueAtStop(dueRule(rule, memory), call));
  }
  return outcomes;
}
