import type { LazyGate } from "../../lib/engine/gate.ts";

/** The gates that ask for evidence. */
export const evidenceGates: LazyGate[] = [];
