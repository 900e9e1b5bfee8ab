import type { Outcome } from "../../../lib/engine/gate.ts";
import { type Call, isUnclear } from "./call.ts";
import { declaredIn, type Shortfall, shortfallOf } from "./demands.ts";
import { type Awaited, type Memory, sameCallKey, withNote } from "./memory.ts";
import type { Rule } from "../../../lib/rules/rule.ts";
import { type Hit, select } from "./select.ts";

const MAX_FINDINGS = 3;
const NOT_DENIED = ["pass", "warn", "ask"] as const;

/** Judges a call or a prompt by the rules that it may concern. */
export async function beforeCall(call: Call, rules: Rule[], memory: Memory): Promise<Outcome<Memory>[]> {
  const { event } = call.context;
  const outcomes: Outcome<Memory>[] = [];
  const learnt: Memory = {}, note: Awaited = {};
  for (const rule of rules.filter(({ mode }) => mode !== "off")) {
    if (rule.require?.change) {
      const { findings, changed } = await (await import("./co_change.ts")).followChanges(call, rule, memory);
      outcomes.push(...findings);
      if (changed) learnt.changed = { ...learnt.changed ?? memory.changed, [rule.id]: changed };
      continue;
    }
    const { faults, hits } = await faultsOf(rule, call, memory);
    if (faults.length) {
      const { findingFor } = await import("./message.ts");
      outcomes.push(...faults.map(({ hit, shortfall }) => findingFor(rule, call.context, hit, shortfall)));
    }
    if (rule.limit !== undefined && hits.length) {
      learnt.counts = { ...learnt.counts ?? memory.counts, [rule.id]: (memory.counts?.[rule.id] ?? 0) + useOf(hits) };
    }
    if (rule.log && hits.length) {
      const { factFor } = await import("./message.ts");
      outcomes.push({ fact: factFor(rule, call.context, hits[0], declaredIn(rule, hits[0], call)), only: NOT_DENIED });
    }
    if (!memory.succeeded?.includes(rule.id) && await meetsAfter(rule, call)) (note.meets ??= []).push(rule.id);
    if (rule.repeats && mayChange(call) && !memory.failures?.[sameCallKey(event)]) note.changes = true;
  }
  if (Object.keys(note).length) learnt.awaited = withNote(memory.awaited, event, note);
  if (Object.keys(learnt).length) outcomes.push({ state: { ...memory, ...learnt }, only: NOT_DENIED });
  return outcomes;
}

async function faultsOf(rule: Rule, call: Call, memory: Memory) {
  const { id, require: demands, limit, repeats } = rule;
  const hits: Hit[] = [], faults: { hit: Hit; shortfall?: Shortfall }[] = [];
  const forbids = !demands && limit === undefined && !repeats && !rule.log;
  for await (const hit of select(rule, call)) {
    hits.push(hit);
    const shortfall = demands && await shortfallOf(rule, hit, call, memory.succeeded?.includes(id) ?? false);
    if (shortfall || forbids) faults.push({ hit, shortfall });
    if (faults.length === MAX_FINDINGS || shortfall?.demand === "file" || shortfall?.demand === "after") break;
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
