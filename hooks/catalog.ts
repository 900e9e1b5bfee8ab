import type { LazyGate } from "../lib/engine/gate.ts";
import { contextGates, evidenceGates, processGates } from "./catalog/process.ts";
import { guardGates, lossGates, secretGates } from "./catalog/safety.ts";

/** Every gate that gatekit ships. Each is loaded only when an event could concern it. */
export const builtinGates: readonly LazyGate[] = [
  ...guardGates,
  ...lossGates,
  ...secretGates,
  ...evidenceGates,
  ...processGates,
  ...contextGates,
];
