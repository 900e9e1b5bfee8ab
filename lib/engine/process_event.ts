import { deadlineIn } from "../base/errors.ts";
import type { HookEvent } from "../hosts/event.ts";
import { newSession, PROBE_SESSION, readSession } from "../ledger/session.ts";
import { policyInForce } from "../policy/in_force.ts";
import { eventContext, loadGates } from "./context.ts";
import type { Decision, Hearing, Processing } from "./decision.ts";
import { isEcho, record, silence } from "./record.ts";
import { concerns, runGate } from "./run_gate.ts";

/** With the wait for the lock, this stays under the 30 seconds after which a host would let the call through. */
const JUDGING_MS = 15_000;

/** Takes one event through the gates to a decision. The hook, the CLI and the library all come this way. */
export async function processEvent(event: HookEvent, how: Processing): Promise<Decision> {
  const started = performance.now();
  const { project, gates } = how;
  const deadline = deadlineIn(JUDGING_MS);
  const inForce = how.inForce ?? await policyInForce(project, () => loadGates(gates));
  const context = eventContext({ event, project, inForce, deadline, gates, session: () => hearing.session });
  const notices = [...inForce.notices];
  if (!event.session && how.commit) notices.push("The host gave no session id, so nothing is remembered of this one.");
  const hearing: Hearing = {
    how,
    context,
    started,
    until: started + JUDGING_MS,
    notices,
    session: how.session ?? newSession(),
    runs: new Map(),
  };
  try {
    if (!how.session) hearing.session = readSession(project.store, event.session);
  } catch (error) {
    hearing.trouble = error;
  }
  // Several hosts hand the reason for a blocked stop back as a prompt.
  if (Object.keys(hearing.session.stops[""] ?? {}).some((id) => event.prompt?.includes(`[${id}] `))) return silence();

  for (const gate of gates.filter((gate) => concerns(gate, context))) {
    const run = await runGate(gate, hearing);
    if (run) hearing.runs.set(gate, run);
  }

  // Most events end here, with one line in the ledger and none of the code that words an answer or stores state.
  if (isUneventful(hearing)) {
    try {
      if (how.commit) {
        await project.store.locked(() =>
          event.session === PROBE_SESSION || isEcho(hearing) || record(hearing, silence())
        );
      }
      return silence();
    } catch (error) {
      hearing.trouble = error;
    }
  }
  return (await import("./conclude.ts")).conclude(hearing);
}

function isUneventful({ context: { event, project, inForce }, session, notices, runs, trouble }: Hearing): boolean {
  const { told, undelivered } = session;
  return !trouble && !event.stop && event.name !== "SessionStart" && !inForce.save && !project.store.problems.length &&
    !undelivered.context.length && !undelivered.notices.length && notices.every((notice) => told.includes(notice)) &&
    [...runs.values()].every(({ outcomes }) => !outcomes.length);
}
