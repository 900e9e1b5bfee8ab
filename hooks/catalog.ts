import type { LazyGate } from "../lib/engine/gate.ts";
import { evidenceGates } from "./catalog/evidence.ts";
import { guardGates } from "./catalog/guard.ts";
import { lossGates } from "./catalog/loss.ts";
import { processGates } from "./catalog/process.ts";
import { secretGates } from "./catalog/secrets.ts";
import { contextGates } from "./catalog/context.ts";

/** Every gate that gatekit ships. Each is loaded only when an event could concern it. */
export const builtinGates: readonly LazyGate[] = [
  ...guardGates,
  ...lossGates,
  ...secretGates,
  ...evidenceGates,
  ...processGates,
  ...contextGates,
];
