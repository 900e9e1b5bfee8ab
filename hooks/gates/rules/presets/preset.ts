import { defineGate, type Gate } from "../../../../lib/engine/gate.ts";
import type { Example, GateInfo, OptionSpecs } from "../../../../lib/policy/gate_info.ts";
import { judgeRules } from "../../../../lib/rules/judge.ts";
import type { Memory } from "../../../../lib/rules/memory.ts";

type Preset<Specs extends OptionSpecs> =
  & Omit<GateInfo<Specs>, "mode">
  & Required<Pick<GateInfo<Specs>, "modeWhenOn" | "rules">>
  & Partial<Pick<Gate, "on">>;

/** Declares a gate that is off by default, and is nothing but rules. They take the gate's id and mode. */
export function definePreset<Specs extends OptionSpecs = Record<never, never>>(preset: Preset<Specs>): Gate {
  return defineGate<Specs, Memory>({
    on: "PreToolUse",
    mode: "off",
    ...preset,
    async *check(context) {
      for (const outcome of await judgeRules(context, context.policy.gates[preset.id]?.rules ?? [], context.state)) {
        yield "cause" in outcome ? { ...outcome, as: undefined } : outcome;
      }
    },
  });
}

/** An example of a preset: the Write tool, given a file and its text. */
export function writing(path: string, content: string): Example {
  return { tool: "Write", input: { file_path: path, content } };
}
