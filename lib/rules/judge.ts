import type { EventContext, Outcome } from "../engine/gate.ts";
import { callOf, isUnclear } from "./call.ts";
import type { Memory } from "./memory.ts";
import type { Conditions, Rule } from "./rule.ts";

/** What some rules make of an event. The matcher is loaded only if the event could concern one of them. */
export async function judgeRules(context: EventContext, all: Rule[], memory: Memory = {}): Promise<Outcome<Memory>[]> {
  const { event: { tool, result, stop } } = context;
  const rules = all.filter(({ mode }) => mode !== "off");
  if (stop) {
    return memory.changed && !stop.waiting ? (await import("./co_change.ts")).atStop(context, rules, memory) : [];
  }
  if (result) {
    const countsFailure = result.outcome === "failure" && rules.some(({ repeats }) => repeats);
    return memory.awaited || countsFailure ? (await import("./after_call.ts")).afterCall(context, rules, memory) : [];
  }

  const needsActions = ({ runs, reads, writes, creates, deletes, except }: Conditions) =>
    tool?.command !== undefined
      ? runs ?? reads ?? writes ?? creates ?? deletes ?? except?.runs
      : tool?.files.length && (reads ?? (tool.group !== "read" && (writes ?? creates ?? deletes)));
  const isAnalysed = memory.failures !== undefined ||
    rules.some((rule) => needsActions(rule) || rule.require?.after?.some(needsActions));
  const call = await callOf(context, isAnalysed);
  const concerned = rules.filter((rule) => {
    const { require: demands, repeats, watch } = rule;
    if (repeats) return memory.failures !== undefined;
    if (demands?.after && !memory.succeeded?.includes(rule.id) && demands.after.some((one) => call.mayMeet(one))) {
      return true;
    }
    if (demands?.change && call.mayMeet({ writes: demands.change })) return true;
    if (demands?.change && call.actions.some(({ git }) => git?.name === "commit")) return true;
    return (watch && call.actions.some(isUnclear)) || call.mayMeet(rule);
  });
  return concerned.length
    ? (await (beforeCall ??= import("./before_call.ts"))).beforeCall(call, concerned, memory)
    : [];
}

/** Each `import()` takes a turn through the loader, and every preset that is on would ask again. */
let beforeCall: Promise<typeof import("./before_call.ts")> | undefined;
