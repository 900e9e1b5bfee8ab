// Follows each session's turns and calls, whichever events its host has and whichever of them get lost.
import type { HookEvent } from "../hosts/event.ts";
import { redact } from "../ledger/redact.ts";
import { callKey, type CallPlan, type OpenCall, type SessionState, type State } from "./state.ts";

/** A session that has changed nothing for this long is no longer at work, and a background job is not watched longer. */
const IDLE_MS = 30 * 60_000;
const FORGET_CALL_MS = 86_400_000;
const MAX_SESSIONS = 200;
const MAX_CALLS = 30;

/** A new id for a step. */
export function newId(): string {
  return crypto.randomUUID().slice(0, 8);
}

/** The session of an event, which is added to `state` if it is new. */
export function sessionOf(state: State, { session: id, host }: HookEvent, now: number): SessionState {
  const known = state.sessions.find((one) => one.id === id);
  if (known) return known;
  const session = { id, host, started: now, lastSeen: now, turn: 0, active: false, calls: [], told: [] };
  state.sessions = [...state.sessions.sort((a, b) => b.lastSeen - a.lastSeen).slice(0, MAX_SESSIONS - 1), session];
  return session;
}

/** Whether a session is in the middle of a turn. */
export function isBusy({ active, lastSeen, calls }: SessionState, now: number): boolean {
  return now - lastSeen < IDLE_MS && (active || calls.some(({ ended, author }) => !ended && author.agent));
}

/** Drops the calls that can no longer be changing anything. */
export function forgetOldCalls(state: State, now: number): void {
  for (const session of state.sessions) {
    session.calls = session.calls.filter(({ started, ended, background }) =>
      ended && background ? now - ended < IDLE_MS : now - started < FORGET_CALL_MS
    );
  }
}

/** Notes a call that is let through. */
export function beginCall(session: SessionState, event: HookEvent, plan: CallPlan, now: number, tree?: string): void {
  const { tool, agent } = event, key = callKey(event);
  if (!session.turn || (!session.active && !session.prompted && !agent)) session.turn++;
  session.active ||= !agent;
  const call = tool!.command === undefined ? tool!.name : redact(tool!.command.slice(0, 4000)).slice(0, 200);
  const author = { by: "agent" as const, id: newId(), session: session.id, agent: agent?.id, turn: session.turn, call };
  const others = session.calls.filter((one) => one.ended || one.key !== key);
  session.calls = [...others, { ...plan, key, author, tree, started: now }].slice(-MAX_CALLS);
}

/** Notes that a call has ended. `isUnlooked` when what it changed has yet to be found. */
export function endCall(session: SessionState, call: OpenCall, now: number, isUnlooked: boolean): void {
  call.ended = now;
  for (const other of session.calls) {
    if (!other.ended && other.author.agent === call.author.agent && other.started <= call.started) {
      other.overtaken = true;
    }
  }
  if (!call.background && !isUnlooked) session.calls = session.calls.filter((one) => one !== call);
}

/** Notes an event that is about no call. A stop that `holds` was sent back, and ends nothing. */
export function passBoundary(session: SessionState, { name, agent, stop }: HookEvent, holds: boolean): void {
  if (name === "SessionStart") return;
  // A call whose after-event has not come by now was refused or cut short.
  session.calls = session.calls.filter(({ ended, background, author }) =>
    name !== "SessionEnd" && (ended ? background : author.agent !== agent?.id)
  );
  if (agent) return;
  if (name === "UserPromptSubmit") session.turn++, session.prompted = true;
  session.active = name === "UserPromptSubmit" || holds || !!stop?.waiting;
}
