import { deadlineIn } from "../base/errors.ts";
import type { HookEvent } from "../hosts/event.ts";
import { newSession, PROBE_SESSION, readSession } from "../ledger/session.ts";
import { policyInForce } from "../policy/in_force.ts";
import { eventContext, loadGates } from "./context.ts";
import type { Decision, Evaluation, ProcessOptions } from "./decision.ts";
import { isDuplicate, record, silentPass } from "./record.ts";
import { concerns, runGate } from "./run_gate.ts";

/** With the wait for the lock, this stays under the 30 seconds after which a host would let the call through. */
const JUDGING_MS = 15_000;

/** Takes one event through the gates to a decision. The hook, the CLI and the library all come this way. */
export async function processEvent(event: HookEvent, how: ProcessOptions): Promise<Decision> {
  const started = performance.now();
  const { project, gates } = how;
  const deadline = deadlineIn(JUDGING_MS);
  const inForce = how.inForce ?? await policyInForce(project, () => loadGates(gates));
  const isLive = !!how.commit && event.session !== PROBE_SESSION;
  const context = eventContext({ event, project, inForce, deadline, gates, session: () => evaluation.session, isLive });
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
        await project.store.locked(() =>
          event.session === PROBE_SESSION || isDuplicate(evaluation) || record(evaluation, silentPass())
        );
      }
      return silentPass();
    } catch (error) {
      evaluation.storeError = error;
    }
  }
  return (await import("./decide_and_store.ts")).decideAndStore(evaluation);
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
