import type { LazyGate } from "../../lib/engine/gate.ts";

/** Rules, pipelines and presets. */
export const processGates: LazyGate[] = [];
