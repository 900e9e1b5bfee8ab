import { type GateBody, gateBody } from "../../../../lib/engine/gate.ts";
import type { GateInfo, OptionSpecs } from "../../../../lib/policy/gate_info.ts";
import type { Example } from "../../../../lib/rules/rule.ts";
import { judgeRules } from "../judge.ts";
import type { Memory } from "../memory.ts";

type Preset<Specs extends OptionSpecs> =
  & Omit<GateInfo<Specs>, "id" | "mode">
  & Required<Pick<GateInfo<Specs>, "modeWhenOn" | "rules">>;

/** Declares a gate that is off by default, and is nothing but rules. They take the gate's id and mode. */
export function definePreset<Specs extends OptionSpecs = Record<never, never>>(preset: Preset<Specs>): GateBody {
  return gateBody<Specs, Memory>({
    ...preset,
    async *check(context) {
      const { id, policy, state } = context;
      for (const outcome of await judgeRules(context, id, policy.gates[id]?.rules ?? [], state)) {
        yield "cause" in outcome ? { ...outcome, as: undefined } : outcome;
      }
    },
  });
}

/** An example of a preset: the Write tool, given a file and its text. */
export function writing(path: string, content: string): Example {
  return { tool: "Write", input: { file_path: path, content } };
}
