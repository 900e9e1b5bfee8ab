import { explain } from "../base/errors.ts";
import { newSession, PROBE_SESSION, readSession, writeSession } from "../ledger/session.ts";
import { applyChanges } from "./changes.ts";
import type { Decision, Evaluation, PendingDecision } from "./decision.ts";
import { isDuplicate, record, silentPass } from "./record.ts";
import { runGate } from "./run_gate.ts";
import { noteSettled } from "./settled.ts";

/** What a gate yields when it only takes notes. */
const NOTE_KEYS = ["state", "commit", "only"];

/** Reaches the decision and, if asked to, makes it stick. When nothing can be stored, the gates still decide. */
export async function decideAndStore(evaluation: Evaluation): Promise<Decision> {
  const { how } = evaluation;
  try {
    if (evaluation.storeError) throw evaluation.storeError;
    // Loading a module takes longer than all else that is done under the lock.
    if (hasMessages(evaluation)) await import("./decide.ts");
    return how.commit
      ? await how.project.store.locked(() => commit(evaluation))
      : (await pendingDecision(evaluation, true)).decision;
  } catch (error) {
    const { gates, warned } = evaluation.session;
    evaluation.session = { ...newSession(), gates, warned };
    const isLocked = error instanceof (await import("../ledger/lock_queue.ts")).LockHeld;
    if (!evaluation.notices.includes(explain(error))) {
      const lost = isLocked ? "remembered" : "recorded";
      evaluation.notices.push(`The gates still judge, but nothing can be ${lost}: ${explain(error)}`);
    }
    const { decision } = await pendingDecision(evaluation, false);
    // A line is appended in one write, so it is whole even without the lock.
    if (isLocked) record(evaluation, decision);
    return decision;
  }
}

/** Whether there is more to do than to keep the gates' notes. */
function hasMessages({ context: { event, project }, session, notices, runs }: Evaluation): boolean {
  const waiting = [project.store.problems, ...Object.values(session.undelivered)];
  return event.stop !== undefined || waiting.some((texts) => texts.length) ||
    notices.some((notice) => !session.told.includes(notice)) ||
    [...runs.values()].some(({ outcomes }) => outcomes.flatMap(Object.keys).some((key) => !NOTE_KEYS.includes(key)));
}

async function pendingDecision(evaluation: Evaluation, remembers: boolean): Promise<PendingDecision> {
  const { how: { can, switchedOff = [] }, context, session } = evaluation;
  const runs = [...evaluation.runs.values()];
  const speaks = hasMessages(evaluation);
  const untold = evaluation.notices.filter((notice) => !session.told.includes(notice));
  session.told = [...session.told, ...untold].slice(-20);
  if (!speaks) return { decision: silentPass(), commits: applyChanges(runs, "pass", session, switchedOff).commits };
  const notices = untold.map((notice) => `[gatekit] ${notice}`);
  return (await import("./decide.ts")).decide(runs, notices, { context, session, remembers, can, switchedOff });
}

/** Runs under the store's lock. */
async function commit(evaluation: Evaluation): Promise<Decision> {
  const { context, runs, how: { can } } = evaluation;
  const { event, project: { store }, inForce } = context;
  noteSettled(evaluation);
  if (isDuplicate(evaluation)) {
    // The other hook ran the built-in gates. A team's own gates are only in this one.
    for (const gate of runs.keys()) if ("load" in gate) runs.delete(gate);
    if (!runs.size) return silentPass();
  }
  const judgedOn = evaluation.session;
  const session = evaluation.session = readSession(store, event.session);
  // Another hook of this session may have finished meanwhile. A gate whose state it changed judges again.
  for (const gate of runs.keys()) {
    if (JSON.stringify(judgedOn.gates[gate.id]) === JSON.stringify(session.gates[gate.id])) continue;
    const again = await runGate(gate, evaluation);
    if (again) runs.set(gate, again);
    else runs.delete(gate);
  }
  const before = JSON.stringify(session);
  const { decision, commits, spendGrant } = await pendingDecision(evaluation, event.session !== "");
  if (event.session === PROBE_SESSION) return decision;
  spendGrant?.();
  inForce.save?.();
  // One host has no event for the start of a session.
  if (event.name === "SessionStart" || (event.stop && !can.contextOn.includes("SessionStart"))) {
    commits.push({ gate: "gatekit", run: async () => (await import("../ledger/tidy.ts")).tidy(store, event.session) });
  }
  for (const { gate, run } of commits) {
    try {
      await run();
    } catch (error) {
      const notice = `[${gate}] Could not save: ${explain(error)}`;
      if (!can.noticeOn.includes(event.name)) session.undelivered.notices.push(notice);
      else decision.answer.notice = [decision.answer.notice, notice].filter(Boolean).join("\n");
    }
  }
  if (JSON.stringify(session) !== before) writeSession(store, event.session, session);
  record(evaluation, decision);
  return decision;
}
