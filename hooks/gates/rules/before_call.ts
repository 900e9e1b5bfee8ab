import { sameCallKey, withNote } from "../../../lib/engine/call_notes.ts";
import type { Outcome } from "../../../lib/engine/gate.ts";
import { GOES_AHEAD } from "../../../lib/schema/mode.ts";
import { type Call, isUnclear } from "./call.ts";
import { declaredIn, type Shortfall, shortfallOf } from "./demands.ts";
import type { Awaited, Memory } from "./memory.ts";
import type { Conditions, Rule } from "../../../lib/rules/rule.ts";
import { type Hit, select } from "./select.ts";

const MAX_FINDINGS = 3;
/** More faults are noted than are named, so that they are not reported after the call. */
const MAX_NOTED = 50;

/** Judges a call or a prompt by the rules that it may concern. */
export async function beforeCall(call: Call, rules: Rule[], memory: Memory): Promise<Outcome<Memory>[]> {
  const { event } = call.context;
  const outcomes: Outcome<Memory>[] = [];
  const learnt: Memory = {}, note: Awaited = {}, objections: { rule: string; path: string }[] = [];
  for (const rule of rules.filter(({ mode }) => mode !== "off")) {
    if (rule.require?.change ?? rule.require?.companion) {
      const { findings, changed } = await (await import("./due_notes.ts")).followDue(rule, call, memory);
      outcomes.push(...findings);
      if (changed) learnt.changed = { ...learnt.changed ?? memory.changed, [rule.id]: changed };
      continue;
    }
    if (rule.require?.before) {
      const { findings, owes, meets } = await (await import("./follow_up.ts"))
        .followUp(rule, call, memory.owed?.[rule.id]);
      outcomes.push(...findings);
      if (owes) (note.owes ??= {})[rule.id] = owes;
      if (meets) (note.meets ??= []).push(rule.id);
      continue;
    }
    const { faults, hits } = await faultsOf(rule, call, memory);
    if (faults.length) {
      objections.push(...faults.map(({ hit: { file } }) => ({ rule: rule.id, path: file?.path ?? "" })));
      const { findingFor } = await import("./message.ts");
      const named = faults.slice(0, MAX_FINDINGS);
      outcomes.push(...named.map(({ hit, shortfall }) => findingFor(rule, call.context, hit, shortfall)));
    }
    if (rule.limit !== undefined && hits.length) {
      learnt.counts = { ...learnt.counts ?? memory.counts, [rule.id]: (memory.counts?.[rule.id] ?? 0) + useOf(hits) };
    }
    if (rule.log && hits.length) {
      const { factFor } = await import("./message.ts");
      outcomes.push({ fact: factFor(rule, call.context, hits[0], declaredIn(rule, hits[0], call)), only: GOES_AHEAD });
    }
    if (!memory.succeeded?.includes(rule.id) && await meetsAfter(rule, call)) (note.meets ??= []).push(rule.id);
    if (!memory.begun?.includes(rule.id) && await firstOf(rule.after, call) !== undefined) {
      (note.begins ??= []).push(rule.id);
    }
    if (rule.repeats && mayChange(call) && !memory.failures?.[sameCallKey(event)]) note.changes = true;
  }
  if (Object.keys(note).length) learnt.awaited = withNote(memory.awaited, event, note);
  if (objections.length && event.tool && !event.tool.files.length) {
    const { withJudged } = await import("../../../lib/engine/open_findings.ts");
    learnt.judged = withJudged(memory, call.context, objections);
  }
  if (Object.keys(learnt).length) outcomes.push({ state: { ...memory, ...learnt }, only: GOES_AHEAD });
  return outcomes;
}

async function faultsOf(rule: Rule, call: Call, memory: Memory) {
  const { id, require: demands, limit, repeats } = rule;
  const hits: Hit[] = [], faults: { hit: Hit; shortfall?: Shortfall }[] = [];
  const forbids = !demands && limit === undefined && !repeats && !rule.log;
  const start = !rule.after || memory.begun?.includes(id) ? -Infinity : await firstOf(rule.after, call) ?? Infinity;
  for await (const hit of select(rule, call)) {
    if (positionOf(hit, call) <= start) continue;
    hits.push(hit);
    const shortfall = demands && await shortfallOf(rule, hit, call, memory.succeeded?.includes(id) ?? false);
    if (shortfall || forbids) faults.push({ hit, shortfall });
    if (faults.length === MAX_NOTED || /^(file|after|checks)$/.test(shortfall?.demand ?? "")) break;
  }
  const used = memory.counts?.[id] ?? 0;
  if (limit !== undefined && hits.length && used + useOf(hits) > limit) {
    faults.push({ hit: hits[0], shortfall: { demand: "limit", missing: [], count: used } });
  }
  const failed = repeats && memory.failures?.[sameCallKey(call.context.event)];
  if (failed && hits.length && failed >= repeats) {
    faults.push({ hit: hits[0], shortfall: { demand: "repeats", missing: [], count: failed } });
  }
  return { faults, hits };
}

/** Two commands in one call count twice. */
function useOf(hits: Hit[]): number {
  return new Set(hits.map(({ action }) => action)).size;
}

function positionOf({ action }: Hit, call: Call): number {
  return action ? call.actions.indexOf(action) : 0;
}

/** Where in the call the first part like one of these is. */
async function firstOf(calls: Conditions[] = [], call: Call): Promise<number | undefined> {
  const positions: number[] = [];
  for (const conditions of calls) {
    const { value: hit } = await select(conditions, call).next();
    if (hit) positions.push(positionOf(hit, call));
  }
  return positions.length ? Math.min(...positions) : undefined;
}

async function meetsAfter({ require: demands }: Rule, call: Call): Promise<boolean> {
  for (const conditions of demands?.after ?? []) {
    for await (const { action } of select(conditions, call)) if (!action?.masked && !action?.background) return true;
  }
  return false;
}

function mayChange({ actions, context }: Call): boolean {
  return context.event.tool?.group === "write" ||
    actions.some((action) => action.writes.length || action.deletes.length || isUnclear(action));
}
