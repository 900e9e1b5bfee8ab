import type { GateInfo } from "./gate_info.ts";
import { optionValues } from "./gate_schema.ts";
import type { Policy } from "./policy.ts";
import { describeFault, faultsOf } from "./problems.ts";
import type { CrossFault } from "../schema/values.ts";
import { ruleSchema } from "../rules/schema.ts";

/** The policy with the rules of each preset that is on, so that the hook need not load the presets to judge by them. */
export function expandPresets(policy: Policy, gates: readonly GateInfo[]): { policy: Policy; faults: CrossFault[] } {
  const presets = gates.filter(({ id, mode, rules }) => rules && (policy.gates[id]?.mode ?? mode) !== "off");
  const schema = presets.length ? ruleSchema().array() : undefined;
  const settings = { ...policy.gates }, faults: CrossFault[] = [];
  for (const preset of presets) {
    const { options = {}, ...setting } = settings[preset.id] ?? {};
    const values = optionValues(preset, options), { data: rules, error } = schema!.safeParse(preset.rules!(values));
    for (const fault of preset.faults?.(values) ?? []) {
      faults.push({ path: ["gates", preset.id], message: `has options that make no usable rule: ${fault}` });
    }
    settings[preset.id] = { ...setting, options, rules };
    for (const { path, message } of faultsOf(error?.issues ?? [])) {
      const fault = describeFault({ path: path.slice(1), message });
      faults.push({ path: ["gates", preset.id], message: `has options that make no usable rule: ${fault}` });
    }
  }
  return { policy: { ...policy, gates: settings }, faults };
}
