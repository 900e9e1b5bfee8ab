import type { Abilities, Answer } from "../hosts/host.ts";
import type { Fact, JudgedFinding, Verdict } from "../ledger/entry.ts";
import type { Project } from "../ledger/project.ts";
import type { Session } from "../ledger/session.ts";
import type { PolicyInForce } from "../policy/policy.ts";
import type { Mode } from "../schema/mode.ts";
import type { EventContext, Gate, LazyGate, Outcome } from "./gate.ts";

/** How to judge an event. */
export interface ProcessOptions {
  project: Project;
  gates: readonly (Gate | LazyGate)[];
  can: Abilities;
  /** Gates that the person switched off when starting the host. */
  switchedOff?: readonly string[];
  /** Names the wiring that started this hook, so that an event which two wirings deliver is handled once. */
  origin?: string;
  /** That wiring starts no process after a call that is noted as settled. */
  settles?: boolean;
  /** Judge by this policy, not the one in force. */
  inForce?: PolicyInForce;
  /** Write the ledger and the session's state. Without it nothing is changed. */
  commit?: boolean;
  /** Without `commit`: stands in for the stored session, and is brought up to date. */
  session?: Session;
}

/** What one gate made of an event. */
export interface GateRun {
  id: string;
  mode: Mode;
  promoteAfter?: number;
  locked: boolean;
  outcomes: Outcome[];
  ms: number;
}

/** An event whose gates have run, and which waits for its decision. */
export interface Evaluation {
  how: ProcessOptions;
  context: EventContext;
  /** When the work began, on the monotonic clock. */
  started: number;
  /** When the gates' time is up, on the same clock. */
  until: number;
  /** What the person should be told, once a session. */
  notices: string[];
  session: Session;
  runs: Map<Gate | LazyGate, GateRun>;
  /** Why `.gatekit/` cannot be used. */
  storeError?: unknown;
}

/** What gatekit made of an event. */
export interface Decision {
  /** How the event ends. The strictest finding wins. */
  verdict: Verdict;
  /** Every finding, whatever became of it. */
  findings: JudgedFinding[];
  /** What the gates recorded besides. */
  facts: Fact[];
  /** What the host is told. */
  answer: Answer;
  /** The hash of a stopped call that a person could allow once. */
  call?: string;
}

/** A decision, and the writes besides the session's that go with it. */
export interface PendingDecision {
  decision: Decision;
  commits: { gate: string; run: () => void | Promise<void> }[];
  /** Uses up the one-time approval that let the call through. It must succeed before the answer is given. */
  spendGrant?: () => void;
}
