import type { LazyGate } from "../../lib/engine/gate.ts";

/** The gates that keep secrets in. */
export const secretGates: LazyGate[] = [];
