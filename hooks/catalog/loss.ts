import type { LazyGate } from "../../lib/engine/gate.ts";

/** The gates that judge a call by what it would lose. */
export const lossGates: LazyGate[] = [];
