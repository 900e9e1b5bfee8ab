import type { LazyGate } from "../lib/engine/gate.ts";
import { conversationGates } from "./gates/conversation/manifest.ts";
import { evidenceGates } from "./gates/evidence/manifest.ts";
import { guardGates } from "./gates/guard/manifest.ts";
import { irreversibleGates } from "./gates/irreversible/manifest.ts";
import { journalGates } from "./gates/journal/manifest.ts";
import { lossGates } from "./gates/loss/manifest.ts";
import { ruleGates } from "./gates/rules/manifest.ts";
import { secretGates } from "./gates/secrets/manifest.ts";

/** Every gate that gatekit ships. Each is loaded only when an event could concern it. */
export const builtinGates: readonly LazyGate[] = [
  ...guardGates,
  ...lossGates,
  ...journalGates,
  ...secretGates,
  ...irreversibleGates,
  ...evidenceGates,
  ...ruleGates,
  ...conversationGates,
];
