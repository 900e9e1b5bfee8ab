import type { LazyGate } from "../../lib/engine/gate.ts";

/** The gates that inform the agent. */
export const contextGates: LazyGate[] = [];
