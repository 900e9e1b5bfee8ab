import type { EventContext, Outcome } from "../../../lib/engine/gate.ts";
import { type Call, callOf } from "./call.ts";
import type { Memory } from "./memory.ts";
import type { Rule } from "../../../lib/rules/rule.ts";

/** Each `import()` takes a turn through the loader, and every preset that is on would ask again. */
let sieve: Promise<typeof import("./plainly_met.ts")> | undefined;
let matcher: Promise<typeof import("./before_call.ts")> | undefined;

/** What the rules of a gate make of an event. The matcher is loaded only if the event could concern one of them. */
export async function judgeRules(
  context: EventContext,
  gate: string,
  rules: Rule[],
  memory: Memory = {},
): Promise<Outcome<Memory>[]> {
  const { result, stop } = context.event;
  if (stop) {
    const isDue = !stop.waiting &&
      (memory.open || memory.owed || rules.some(({ require }) => require?.change ?? require?.companion));
    return isDue ? (await import("./at_stop.ts")).atStop(context, gate, rules, memory) : [];
  }
  if (result) {
    const isCounted = result.outcome === "failure" && rules.some(({ repeats }) => repeats);
    const observing = await mayHaveBroken(rules, context);
    if (!memory.awaited && !memory.open && !memory.judged && !isCounted && !observing.length) return [];
    return (await import("./after_call.ts")).afterCall(context, { gate, observing, isCounted }, memory);
  }
  const call = await callOf(context, true);
  const held = memory.open && runsGit(call, "commit")
    ? (await (await import("./observed.ts")).followObserved(context, gate, rules, memory)).findings
    : [];
  const candidates = rules.filter((rule) =>
    (rule.repeats ? memory.failures : rule.require ? mayBearOn(rule, call, memory) : call.mayMeet(rule)) ||
    (!memory.begun?.includes(rule.id) && rule.after?.some((one) => call.mayMeet(one)))
  );
  if (!candidates.length) return held;
  const { notPlainlyMet } = await (sieve ??= import("./plainly_met.ts"));
  const concerned = await notPlainlyMet(candidates, call);
  if (!concerned.length) return held;
  const { beforeCall } = await (matcher ??= import("./before_call.ts"));
  return [...held, ...await beforeCall(call, concerned, memory)];
}

/** A rule with demands also follows the calls that meet them, and the commit or push at which one is due. */
function mayBearOn(rule: Rule, call: Call, memory: Memory): boolean {
  const { after, change, ...others } = rule.require!;
  const hasSucceeded = memory.succeeded?.includes(rule.id);
  if (hasSucceeded && !Object.keys(others).length && !change && rule.limit === undefined && !rule.log) return false;
  if (call.mayMeet(rule)) return true;
  if (after && others.before) {
    return Boolean(memory.owed?.[rule.id]) &&
      (after.some((one) => call.mayMeet(one)) || others.before.some((moment) => runsGit(call, moment)));
  }
  if (change || others.companion) {
    return (change && call.mayMeet({ writes: change })) || runsGit(call, "commit") ||
      (runsGit(call, "push") && Boolean(others.before?.includes("push")));
  }
  return after !== undefined && !hasSucceeded && after.some((one) => call.mayMeet(one));
}

function runsGit({ actions }: Call, name: string): boolean {
  return actions.some(({ git }) => git?.name === name);
}

/** The rules that a call's real changes could break. A file tool does just what was judged beforehand. */
async function mayHaveBroken(rules: Rule[], context: EventContext): Promise<Rule[]> {
  const onFiles = rules.filter(({ writes, creates, deletes }) => writes ?? creates ?? deletes);
  const changes = onFiles.length && !context.event.tool!.files.length ? await context.observed() : [];
  if (!changes.length) return [];
  const { notPlainlyKept } = await (sieve ??= import("./plainly_met.ts"));
  return notPlainlyKept(onFiles, changes, await callOf(context, false));
}
