import { isRecord } from "../base/json.ts";
import type { GateSetting, Policy } from "./policy.ts";

/**
 * Lays one file's settings over a policy. Gates merge option by option, other named things (checks, pipelines) are
 * replaced by name, and an item of a list (a rule) replaces the one with its id or else joins the list.
 */
export function mergePolicy(base: Policy, layer: Partial<Policy>): Policy {
  const merged: Record<string, unknown> = { ...base };
  for (const [key, value] of definedEntries(layer)) {
    const below = merged[key];
    if (Array.isArray(below) && Array.isArray(value)) {
      merged[key] = [...below.filter((old) => !value.some((item) => item.id === old.id)), ...value];
    } else if (isRecord(below) && isRecord(value)) {
      merged[key] = { ...below, ...Object.fromEntries(definedEntries(value)) };
    } else merged[key] = value;
  }
  const gates = { ...base.gates };
  for (const [id, setting] of Object.entries(layer.gates ?? {})) gates[id] = mergeSetting(gates[id], setting);
  return { ...merged as unknown as Policy, gates };
}

function mergeSetting(below: GateSetting | undefined, above: GateSetting): GateSetting {
  return {
    mode: above.mode ?? below?.mode,
    promoteAfter: above.promoteAfter ?? below?.promoteAfter,
    options: { ...below?.options, ...above.options },
    rules: above.rules ?? below?.rules,
  };
}

function definedEntries(record: object): [string, unknown][] {
  return Object.entries(record).filter(([, value]) => value !== undefined);
}
