// Rules on what a call really changed, and on what earlier calls left to be put right.
import type { FileChange } from "../../../lib/base/change.ts";
import { forbiddenPaths } from "../../../lib/engine/checkpoints.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import { afterChanges, type FileFinding, type Followed, stillOpen } from "../../../lib/engine/open_findings.ts";
import { settingOf } from "../../../lib/policy/modes.ts";
import type { Rule } from "../../../lib/rules/rule.ts";
import { type Call, callOf } from "./call.ts";
import { isOnCalls, judgeChanges } from "./changes.ts";
import type { Memory } from "./memory.ts";
import { selectCommands, selectWhole } from "./select.ts";

/** After a call, judges its changes. At a commit or a stop, judges the open findings again. */
export async function followObserved(
  context: EventContext,
  gate: string,
  rules: Rule[],
  memory: Memory,
): Promise<Followed> {
  const call = await callOf(context, false);
  const gateDenies = settingOf({ id: gate, mode: "deny" }, context.inForce).mode === "deny";
  // The gate `protected-change` speaks for the policy's own rules on a path alone.
  const observable = rules.filter((rule) => isObservable(rule) && !(gate === "rules" && forbiddenPaths([rule]).length));

  async function judge(changes: FileChange[], again: boolean): Promise<FileFinding[]> {
    const findings: FileFinding[] = [];
    for (const rule of observable) {
      if (rule.after && !memory.begun?.includes(rule.id)) continue;
      const found = await judgeChanges(rule, changes, call, memory.succeeded?.includes(rule.id));
      if (!found.length || !(again || await mayBeMadeBy(rule, call))) continue;
      findings.push(...found.map((one) => ({ ...one, denies: one.denies && gateDenies })));
    }
    return findings;
  }

  return (context.event.result ? afterChanges : stillOpen)(context, memory, judge);
}

/** A rule that counts calls, or is due later, has nothing to say after one. Nor is a program's change made by hand. */
function isObservable({ mode, writes, creates, deletes, limit, repeats, log, typed, byHand, require }: Rule): boolean {
  const isCounting = limit !== undefined || repeats || (log && !require);
  const isLater = require?.change ?? require?.companion ?? require?.before ?? require?.checks;
  return mode !== "off" && Boolean(writes ?? creates ?? deletes) && !isCounting && !isLater && !typed && !byHand;
}

/** Which of a call's programs made a change is not known, so one that is named is enough, and so is one exception. */
async function mayBeMadeBy(rule: Rule, { context }: Call): Promise<boolean> {
  if (!isOnCalls(rule) && !rule.except) return true;
  const call = await callOf(context, true);
  if (!selectWhole(rule, call) || (rule.group && !rule.group.includes(context.event.tool!.group))) return false;
  if (!call.actions.length) return !rule.runs;
  const { isWanted } = await selectCommands(rule, call);
  const { isWanted: isNotExcepted } = await selectCommands({ except: rule.except }, call);
  return call.actions.some(isWanted) && call.actions.every((one) => one.git || isNotExcepted(one));
}
