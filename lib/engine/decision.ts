import type { Answer } from "../hosts/host.ts";
import type { Fact, JudgedFinding, Verdict } from "../ledger/entry.ts";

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
