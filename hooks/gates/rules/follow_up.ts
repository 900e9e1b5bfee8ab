// "After changing X, run Y": `require.after` with `require.before`. Each change owes the command anew.
import { isWithin } from "../../../lib/base/path.ts";
import type { EventContext, Finding } from "../../../lib/engine/gate.ts";
import type { Rule } from "../../../lib/rules/rule.ts";
import type { Call } from "./call.ts";
import { findingFor } from "./message.ts";
import { type Hit, select } from "./select.ts";

/** What a call does to a rule's debt. */
interface FollowUp {
  /** On the call's commits and pushes. */
  findings: Finding[];
  /** A path that the call changes. */
  owes?: string;
  /** If it succeeds, it has run the command since the last change. */
  meets: boolean;
}

/** The objection to a commit, push or stop while the change of `path` is not followed up. */
export function notFollowedUp(rule: Rule, path: string, context: EventContext): Finding {
  return findingFor(rule, context, { path }, { demand: "before", missing: [] });
}

/** Goes through a call in order. `owed` is a path that an earlier call changed. */
export async function followUp(rule: Rule, call: Call, owed?: string): Promise<FollowUp> {
  const changes = await Array.fromAsync(select(rule, call)), remedies: Hit[] = [];
  for (const conditions of rule.require!.after!) remedies.push(...await Array.fromAsync(select(conditions, call)));
  const result: FollowUp = { findings: [], meets: false };
  for (const action of [undefined, ...call.actions]) {
    const change = changes.find((hit) => hit.action === action), git = action?.git;
    // What the command itself writes, as a formatter does, owes nothing.
    if (remedies.some((hit) => hit.action === action) && !action?.masked && !action?.background) {
      [owed, result.meets] = [undefined, true];
    } else if (change) [owed, result.owes, result.meets] = [change.file!.path, change.file!.path, false];
    const isDue = git && isWithin(call.root, git.dir) && !("--dry-run" in git.options) &&
      rule.require!.before!.some((moment) => moment === git.name);
    if (owed && isDue) result.findings = [notFollowedUp(rule, owed, call.context)];
  }
  return result;
}
