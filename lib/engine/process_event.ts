import { deadlineIn } from "../base/errors.ts";
import type { HookEvent } from "../hosts/event.ts";
import { newSession, PROBE_SESSION, readSession } from "../ledger/session.ts";
import { policyInForce } from "../policy/in_force.ts";
import { eventContext, loadGates } from "./context.ts";
import type { Decision, Evaluation, ProcessOptions } from "./decision.ts";
import { isDuplicate, record, silentPass } from "./record.ts";
import { concerns, runGate } from "./run_gate.ts";
import { isSettled, noteSettled } from "./settled.ts";

/** With the wait for the lock, this stays under the 30 seconds after which a host would let the call through. */
const JUDGING_MS = 15_000;

/** Takes one event through the gates to a decision. The hook, the CLI and the library all come this way. */
export async function processEvent(event: HookEvent, how: ProcessOptions): Promise<Decision> {
  const started = performance.now();
  const { project, gates } = how;
  const deadline = deadlineIn(JUDGING_MS);
  const inForce = how.inForce ?? await policyInForce(project, () => loadGates(gates));
  const isLive = !!how.commit && event.session !== PROBE_SESSION;
  const context = eventContext({
    event,
    project,
    inForce,
    deadline,
    gates,
    isLive,
    session: () => evaluation.session,
    isDenied: () => isSurelyDenied(evaluation),
  });
  const notices = [...inForce.notices];
  if (!event.session && how.commit) notices.push("The host gave no session id, so nothing is remembered of this one.");
  const evaluation: Evaluation = {
    how,
    context,
    started,
    until: started + JUDGING_MS,
    notices,
    session: how.session ?? newSession(),
    runs: new Map(),
  };
  try {
    if (!how.session) evaluation.session = readSession(project.store, event.session);
  } catch (error) {
    evaluation.storeError = error;
  }
  // Several hosts hand the reason for a blocked stop back as a prompt.
  if (Object.keys(evaluation.session.stops[""] ?? {}).some((id) => event.prompt?.includes(`[${id}] `))) {
    return silentPass();
  }

  for (const gate of gates.filter((gate) => concerns(gate, context))) {
    const run = await runGate(gate, evaluation);
    if (run) evaluation.runs.set(gate, run);
  }

  // If this second reading runs out of time, the first one stands.
  const inZsh = await context.inZsh().catch(() => undefined);
  if (inZsh) await (await import("./either_shell.ts")).judgeAsZsh(evaluation, inZsh);

  // Most events end here, with one line in the ledger and none of the code that words an answer or stores state.
  if (isUneventful(evaluation)) {
    try {
      if (how.commit) {
        const settled = await isSettled(evaluation);
        await project.store.locked(() => {
          if (!isLive) return;
          noteSettled(evaluation, settled);
          if (!isDuplicate(evaluation)) record(evaluation, silentPass(), settled);
        });
      }
      return silentPass();
    } catch (error) {
      evaluation.storeError = error;
    }
  }
  return (await import("./decide_and_store.ts")).decideAndStore(evaluation);
}

/** Whether a gate has denied the call, and nothing can soften that. */
async function isSurelyDenied({ how: { can, switchedOff, project }, runs }: Evaluation): Promise<boolean> {
  const denying = [...runs.values()].filter(({ id, mode, outcomes }) =>
    mode === "deny" && !switchedOff?.includes(id) && outcomes.some((one) => "cause" in one && !one.atMost && !one.as)
  );
  if (!denying.length || !can.blockOn.includes("PreToolUse")) return false;
  const { calls, pauses } = (await import("../policy/grants.ts")).readGrants(project.store);
  return !Object.keys({ ...calls, ...pauses }).length;
}

function isUneventful(
  { context: { event, project, inForce }, session, notices, runs, storeError }: Evaluation,
): boolean {
  const { told, undelivered } = session;
  return !storeError && !event.stop && event.name !== "SessionStart" && !inForce.save &&
    !project.store.problems.length &&
    !undelivered.context.length && !undelivered.notices.length && notices.every((notice) => told.includes(notice)) &&
    [...runs.values()].every(({ outcomes }) => !outcomes.length);
}
