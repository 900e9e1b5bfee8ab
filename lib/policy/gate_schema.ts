import { formatDuration } from "../base/duration.ts";
import { patterns } from "../rules/pattern_schema.ts";
import { writtenPatterns } from "../rules/written_patterns.ts";
import type { GateInfo, OptionSpec, OptionSpecs, OptionTypes, OptionValues } from "./gate_info.ts";
import type { GateSetting } from "./policy.ts";
import { count, duration, flag, mode, oneOf, oneOrMore, paths, section, text, z } from "../schema/values.ts";

const OPTION_SCHEMAS: { [Type in keyof OptionTypes]: () => z.ZodType<OptionTypes[Type]> } = {
  boolean: flag,
  number: count,
  string: z.string,
  strings: () => oneOrMore(text()),
  paths,
  patterns,
  duration,
};

/** An option's default as a policy would spell it. */
export function writtenDefault(spec: OptionSpec): unknown {
  if (spec.type === "patterns") return writtenPatterns(spec.default);
  return spec.type === "duration" ? formatDuration(spec.default) : spec.default;
}

/** A gate's options: those that a policy chose, over the defaults. */
export function optionValues(
  { options = {} }: GateInfo,
  chosen: GateSetting["options"] = {},
): OptionValues<OptionSpecs> {
  const values = Object.entries(options).map(([name, spec]) => [name, chosen[name] ?? spec.default]);
  return Object.fromEntries(values);
}

/** The schema of `gates`: for each gate a mode, `true` or `false`, or an object with a mode and the gate's options. */
export function gatesSchema(gates: readonly GateInfo[]): z.ZodType<Record<string, GateSetting>> {
  const shape = gates.map((gate) => [gate.id, settingSchema(gate).optional().describe(gate.description)]);
  return section(Object.fromEntries(shape)) as z.ZodType<Record<string, GateSetting>>;
}

function settingSchema(gate: GateInfo): z.ZodType<GateSetting> {
  const options = Object.entries(gate.options ?? {}).map(([name, spec]) => [
    name,
    (spec.choices ? oneOf(spec.choices) : OPTION_SCHEMAS[spec.type]()).optional()
      .describe(`${spec.description} Default: ${JSON.stringify(writtenDefault(spec))}.`),
  ]);
  const whenOn = gate.mode === "off" ? gate.modeWhenOn ?? "deny" : undefined;
  return z.union([
    mode().transform((mode): GateSetting => ({ mode, options: {} })),
    flag().transform((isOn): GateSetting => ({ mode: isOn ? whenOn : "off", options: {} })),
    section({
      ...Object.fromEntries(options) as Record<never, never>,
      mode: mode().optional().describe(`What becomes of a finding. Default: ${whenOn ?? gate.mode}.`),
      promoteAfter: count(1).optional().describe("After this many unheeded warnings in a session, the gate denies."),
    }).transform(({ mode, promoteAfter, ...options }): GateSetting => ({
      mode: mode ?? whenOn,
      promoteAfter,
      options,
    })),
  ]);
}
