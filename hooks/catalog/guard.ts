import type { LazyGate } from "../../lib/engine/gate.ts";

/** The gates that keep the guards themselves in place. */
export const guardGates: LazyGate[] = [];
