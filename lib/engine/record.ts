import type { HookEvent } from "../hosts/event.ts";
import { type appendEntry, ledgerTail } from "../ledger/append.ts";
import type { LedgerEntry } from "../ledger/entry.ts";
import type { Store } from "../ledger/store.ts";
import type { Decision } from "./decision.ts";
import type { GateRun } from "./run_gate.ts";

/** The longest that a host takes between two hooks for one event. */
const ECHO_MS = 10_000;

/** The ledger's line for an event. */
export function entryFor(
  event: HookEvent,
  decision: Decision,
  runs: GateRun[],
  ms: number,
): Parameters<typeof appendEntry>[1] {
  const { name, host, session, agent, cwd, tool, result } = event;
  const { verdict, findings, facts, answer, call } = decision;
  const rounded = (value: number) => Math.round(value * 10) / 10;
  return {
    event: name,
    host,
    session,
    agent: agent?.id,
    cwd,
    tool: tool && { name: tool.name, id: tool.id, input: name === "PreToolUse" ? tool.input : undefined },
    outcome: result?.outcome,
    decision: verdict,
    findings: findings.length ? findings : undefined,
    facts: facts.length ? facts : undefined,
    notices: answer.notice ? [answer.notice] : undefined,
    call,
    ms: rounded(ms),
    gateMs: runs.length ? Object.fromEntries(runs.map((run) => [run.id, rounded(run.ms)])) : undefined,
  };
}

/** A short hash that is the same for one event in whichever dialect it arrives. */
export function keyOf({ host, session, name, agent, tool, prompt = "" }: HookEvent): string {
  const paths = tool?.files.map((file) => "path" in file ? file.path : "");
  const text = JSON.stringify([host, session, name, agent?.id, tool?.id, tool?.command ?? paths, prompt]).slice(
    0,
    2000,
  );
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

/**
 * Whether another wiring has just handled this event. One that handled it last goes on handling its repeats, so exactly
 * one does, in whatever order they run, and none has to know that the other exists. `waited` is this hook's own age.
 */
export function wasDelivered(
  store: Store,
  { origin, key }: NonNullable<LedgerEntry["delivery"]>,
  waited: number,
): boolean {
  const tail = ledgerTail(store);
  const end = tail.lastIndexOf(`","key":"${key}"}}\n`);
  if (end < 0) return false;
  const line = tail.slice(tail.lastIndexOf("\n", end) + 1, end);
  const age = Date.now() - Date.parse(/"time":"([^"]+)"/.exec(line)?.[1] ?? "");
  return !line.endsWith(`"origin":"${origin}`) && age >= 0 && age < ECHO_MS + waited;
}
