import { builtinGates } from "../../../hooks/catalog.ts";
import { evidenceGates } from "../../../hooks/gates/evidence/manifest.ts";
import { irreversibleGates } from "../../../hooks/gates/irreversible/manifest.ts";
import { secretGates } from "../../../hooks/gates/secrets/manifest.ts";
import { lossGates } from "../../../hooks/gates/loss/manifest.ts";
import type { Gate } from "../../engine/gate.ts";
import type { Policy } from "../../policy/policy.ts";
import type { Policies } from "./comparison.ts";

/** These run before a call only to take notes for later. They never object to it, and their notes are slow to take. */
const NOTE_TAKERS = ["undo", "unseen-loss", "protected-change", "stop-evidence", "edit-checks", "corrections"];
const EVERY_PART: (keyof Policy)[] = ["rules", "pipelines", "checks", "require"];

/** The gates that can object to a tool call, and what their verdicts rest on. */
export function replayedGates(all: Gate[]): Pick<Policies, "gates" | "readers" | "treeGates"> {
  const builtin = (id: string) => builtinGates.find((gate) => gate.id === id);
  const own = all.filter(({ id }) => !builtin(id));
  return {
    // The lazy form of a gate rules most calls out cheaply.
    gates: all.filter(({ id, on }) => [on].flat().includes("PreToolUse") && !NOTE_TAKERS.includes(id))
      .map((gate) => builtin(gate.id) ?? gate),
    readers: {
      rules: ["rules"],
      pipelines: ["pipelines", "checks"],
      ...Object.fromEntries(evidenceGates.map(({ id }) => [id, ["checks", "require"]])),
      ...Object.fromEntries(own.map(({ id }) => [id, EVERY_PART])),
    },
    treeGates: [...lossGates, ...secretGates, ...irreversibleGates, ...evidenceGates].map(({ id }) => id),
  };
}
