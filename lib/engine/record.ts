import { fnv1a } from "../base/hash.ts";
import { appendEntry, ledgerTail } from "../ledger/append.ts";
import type { LedgerEntry } from "../ledger/entry.ts";
import type { Decision, Evaluation } from "./decision.ts";

/** The longest that a host takes between two hooks for one event. */
const DUPLICATE_MS = 10_000;

/** The decision on an event that no gate had anything to say about. */
export function silentPass(): Decision {
  return { verdict: "pass", findings: [], facts: [], answer: {} };
}

/** Writes an event's line in the ledger. The caller holds the store's lock. */
export function record(
  evaluation: Evaluation,
  { verdict, findings, facts, answer, call }: Decision,
  settled = false,
): void {
  const { context: { event: { name, host, session, agent, cwd, tool, result }, project }, runs, started } = evaluation;
  const rounded = (value: number) => Math.round(value * 10) / 10;
  appendEntry(project.store, {
    event: name,
    host,
    session,
    agent: agent?.id,
    cwd,
    tool: tool && { name: tool.name, id: tool.id, input: name === "PreToolUse" ? tool.input : undefined },
    outcome: result?.outcome,
    settled: settled || undefined,
    decision: verdict,
    findings: findings.length ? findings : undefined,
    facts: facts.length ? facts : undefined,
    notices: answer.notice ? [answer.notice] : undefined,
    call,
    ms: rounded(performance.now() - started),
    gateMs: runs.size ? Object.fromEntries([...runs.values()].map((run) => [run.id, rounded(run.ms)])) : undefined,
    delivery: deliveryOf(evaluation),
  });
}

/** Its key is the same for one event in whichever dialect it arrives. */
function deliveryOf({ how: { origin }, context: { event } }: Evaluation): LedgerEntry["delivery"] {
  if (!origin) return undefined;
  const { host, session, name, agent, tool, prompt } = event;
  const paths = tool?.files.map((file) => "path" in file ? file.path : "");
  const identity = [host, session, name, agent?.id, tool?.id, tool?.command ?? paths, prompt];
  return { key: fnv1a(JSON.stringify(identity).slice(0, 2000)), origin, at: Date.now() };
}

/**
 * Whether another wiring has just handled this event. The one that handled it last goes on handling its repeats, so
 * exactly one does, in whatever order they run, and none has to know that the other exists.
 */
export function isDuplicate(evaluation: Evaluation): boolean {
  const mine = deliveryOf(evaluation);
  if (!mine) return false;
  const tail = ledgerTail(evaluation.context.project.store);
  const start = tail.lastIndexOf(`"delivery":{"key":${mine.key},`);
  if (start < 0) return false;
  const [, origin, at] = /^[^}]*"origin":"([^"]*)","at":(\d+)\}\}\n/.exec(tail.slice(start, start + 200)) ?? [];
  const age = mine.at - Number(at);
  return origin !== mine.origin && age >= 0 && age < DUPLICATE_MS + performance.now() - evaluation.started;
}
