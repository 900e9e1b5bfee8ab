/** What becomes of a gate's finding: nothing, a ledger line, a word to the agent, a question, or a refusal. */
export type Mode = "off" | "observe" | "warn" | "ask" | "deny";

/** The modes, from the mildest to the strictest. */
export const MODES: readonly Mode[] = ["off", "observe", "warn", "ask", "deny"];

/** The verdicts with which a call may yet run. */
export const GOES_AHEAD = ["pass", "warn", "ask"] as const;
