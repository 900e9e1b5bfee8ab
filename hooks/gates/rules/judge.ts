// Named here because Deno decodes the source map of the first module to import another, and this one is short.
import "../../../lib/rules/disk.ts";
import type { EventContext, Outcome } from "../../../lib/engine/gate.ts";
import { type Call, callOf } from "./call.ts";
import type { Memory } from "./memory.ts";
import type { Rule } from "../../../lib/rules/rule.ts";

/** Each `import()` takes a turn through the loader, and every preset that is on would ask again. */
let sieve: Promise<typeof import("./plainly_met.ts")> | undefined;
let matcher: Promise<typeof import("./before_call.ts")> | undefined;

/** What some rules make of an event. The matcher is loaded only if the event could concern one of them. */
export async function judgeRules(
  context: EventContext,
  rules: Rule[],
  memory: Memory = {},
): Promise<Outcome<Memory>[]> {
  const { result, stop } = context.event;
  if (stop) {
    return memory.changed && !stop.waiting ? (await import("./co_change.ts")).atStop(context, rules, memory) : [];
  }
  if (result) {
    const isCounted = result.outcome === "failure" && rules.some(({ repeats }) => repeats);
    return memory.awaited || isCounted
      ? (await import("./after_call.ts")).afterCall(context.event, memory, isCounted)
      : [];
  }
  const call = await callOf(context, true);
  const candidates = rules.filter((rule) =>
    rule.repeats ? memory.failures : rule.require ? mayBearOn(rule, call, memory) : call.mayMeet(rule)
  );
  if (!candidates.length) return [];
  const { notPlainlyMet } = await (sieve ??= import("./plainly_met.ts"));
  const concerned = await notPlainlyMet(candidates, call);
  if (!concerned.length) return [];
  const { beforeCall } = await (matcher ??= import("./before_call.ts"));
  return beforeCall(call, concerned, memory);
}

/** A rule with demands also follows the calls that meet them, and the commit at which one is due. */
function mayBearOn(rule: Rule, call: Call, memory: Memory): boolean {
  const { after, change, ...others } = rule.require!;
  const hasSucceeded = memory.succeeded?.includes(rule.id);
  if (hasSucceeded && !Object.keys(others).length && !change && rule.limit === undefined && !rule.log) return false;
  if (call.mayMeet(rule)) return true;
  if (change) return call.mayMeet({ writes: change }) || call.actions.some(({ git }) => git?.name === "commit");
  return after !== undefined && !hasSucceeded && after.some((one) => call.mayMeet(one));
}
