import { deadlineIn, explain } from "../base/errors.ts";
import type { HookEvent } from "../hosts/event.ts";
import type { Abilities } from "../hosts/host.ts";
import { appendEntry } from "../ledger/append.ts";
import type { Project } from "../ledger/project.ts";
import { newSession, PROBE_SESSION, readSession, type Session, writeSession } from "../ledger/session.ts";
import { type PolicyInForce, policyInForce } from "../policy/in_force.ts";
import { eventContext, loadGates } from "./context.ts";
import type { Settlement } from "./decide.ts";
import type { Decision } from "./decision.ts";
import type { Gate, LazyGate } from "./gate.ts";
import { entryFor, keyOf, wasDelivered } from "./record.ts";
import { type GateRun, runGate } from "./run_gate.ts";

/** How to judge an event. */
export interface Processing {
  project: Project;
  gates: readonly (Gate | LazyGate)[];
  can: Abilities;
  /** Gates that the person switched off when starting the host. */
  switchedOff?: readonly string[];
  /** Names the wiring that started this hook, so that an event which two wirings deliver is handled once. */
  origin?: string;
  /** Judge by this policy, not the one in force. */
  inForce?: PolicyInForce;
  /** Write the ledger and the session's state. Without it nothing is changed. */
  commit?: boolean;
  /** Without `commit`: stands in for the stored session, and is brought up to date. */
  session?: Session;
}

/** With the wait for the lock, this stays under the 30 seconds after which a host would let the call through. */
const JUDGING_MS = 15_000;

/** Takes one event through the gates to a decision. The hook, the CLI and the library all come this way. */
export async function processEvent(event: HookEvent, how: Processing): Promise<Decision> {
  const started = performance.now();
  const { project, gates, can, switchedOff = [] } = how;
  const { store } = project;
  const deadline = deadlineIn(JUDGING_MS);
  const inForce = how.inForce ?? await policyInForce(project, () => loadGates(gates));
  const standing = [...inForce.notices];
  if (!event.session && how.commit) standing.push("The host gave no session id, so nothing is remembered of this one.");

  let trouble: unknown;
  let session = how.session ?? newSession();
  try {
    session = how.session ?? readSession(store, event.session);
  } catch (error) {
    trouble = error;
  }
  // Several hosts hand the reason for a blocked stop back as a prompt.
  if (Object.keys(session.stops[""] ?? {}).some((gate) => event.prompt?.startsWith(`[${gate}] `))) return silence();
  const context = eventContext({ event, project, inForce, deadline, gates, session: () => session });
  const runs = new Map<Gate | LazyGate, GateRun | undefined>();
  for (const gate of gates) runs.set(gate, await runGate(gate, context));
  const ran = () => [...runs.values()].filter((run) => run !== undefined);

  async function settle(remembers: boolean, fresh: string[] = []): Promise<Settlement> {
    const untold = standing.filter((notice) => !session.told.includes(notice));
    session.told = [...session.told, ...untold].slice(-20);
    const notices = [...untold, ...fresh].map((notice) => `[gatekit] ${notice}`);
    const { context: waiting, notices: unsaid } = session.undelivered;
    const isQuiet = !event.stop && !notices.length && !waiting.length && !unsaid.length && !store.problems.length &&
      ran().every((run) => !run.outcomes.length);
    if (isQuiet) return { decision: silence(), commits: [] };
    return (await import("./decide.ts")).decide(ran(), notices, { context, session, remembers, can, switchedOff });
  }

  async function commit(): Promise<Decision> {
    const delivery = how.origin ? { origin: how.origin, key: keyOf(event) } : undefined;
    if (delivery && wasDelivered(store, delivery, performance.now() - started)) {
      // The other hook ran the built-in gates. A team's own gates are only in this one.
      for (const gate of gates) if ("load" in gate) runs.delete(gate);
      if (!runs.size) return silence();
    }
    const judgedOn = session;
    session = readSession(store, event.session);
    // Another hook of this session may have finished meanwhile. A gate whose state it changed judges again.
    for (const [gate, run] of runs) {
      const isStale = run && JSON.stringify(judgedOn.gates[gate.id]) !== JSON.stringify(session.gates[gate.id]);
      if (isStale) runs.set(gate, await runGate(gate, context));
    }
    const before = JSON.stringify(session);
    const { decision, commits, spendGrant } = await settle(event.session !== "");
    if (event.session === PROBE_SESSION) return decision;
    spendGrant?.();
    inForce.save?.();
    for (const { gate, run } of commits) {
      await Promise.try(run).catch((error) => addNotice(decision, `[${gate}] Could not save: ${explain(error)}`));
    }
    if (JSON.stringify(session) !== before) writeSession(store, event.session, session);
    appendEntry(store, { ...entryFor(event, decision, ran(), performance.now() - started), delivery });
    return decision;
  }

  function addNotice({ answer }: Decision, notice: string): void {
    if (can.noticeOn.includes(event.name)) answer.notice = [answer.notice, notice].filter(Boolean).join("\n");
    else session.undelivered.notices.push(notice);
  }

  try {
    if (!trouble) return how.commit ? await store.locked(commit) : (await settle(true)).decision;
  } catch (error) {
    trouble = error;
  }
  session = { ...newSession(), gates: session.gates, warned: session.warned };
  const notice = `The gates still judge, but nothing can be recorded: ${explain(trouble)}`;
  return (await settle(false, standing.includes(explain(trouble)) ? [] : [notice])).decision;
}

function silence(): Decision {
  return { verdict: "pass", findings: [], facts: [], answer: {} };
}
