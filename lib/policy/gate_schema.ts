import { formatDuration } from "../base/duration.ts";
import type { GateInfo, OptionSpec, OptionTypes } from "./gate_info.ts";
import type { GateSetting } from "./policy.ts";
import { count, duration, flag, mode, oneOrMore, paths, section, text, z } from "./values.ts";

const OPTION_SCHEMAS: { [Type in keyof OptionTypes]: () => z.ZodType<OptionTypes[Type]> } = {
  boolean: flag,
  number: count,
  string: z.string,
  strings: () => oneOrMore(text()),
  paths,
  duration,
};

/** An option's default as a policy would spell it. */
export function writtenDefault(spec: OptionSpec): unknown {
  return spec.type === "duration" ? formatDuration(spec.default) : spec.default;
}

/** The schema of `gates`: for each gate a mode, `true` or `false`, or an object with a mode and the gate's options. */
export function gatesSchema(gates: readonly GateInfo[]): z.ZodType<Record<string, GateSetting>> {
  const shape = gates.map((gate) => [gate.id, settingSchema(gate).optional().describe(gate.description)]);
  return section(Object.fromEntries(shape)) as z.ZodType<Record<string, GateSetting>>;
}

function settingSchema(gate: GateInfo): z.ZodType<GateSetting> {
  const options = Object.entries(gate.options ?? {}).map(([name, spec]) => [
    name,
    OPTION_SCHEMAS[spec.type]().optional()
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
