import { type GateSetting, type Mode, MODES, type StoredPolicy } from "./policy.ts";

/** A policy that no person approved can tighten a gate that is on by default, but not loosen it or set its options. */
export function settingOf(
  gate: { id: string; mode: Mode },
  { policy, approved }: Pick<StoredPolicy, "policy" | "approved">,
): GateSetting & { mode: Mode } {
  const setting = policy.gates[gate.id];
  const mode = setting?.mode ?? gate.mode;
  if (approved || gate.mode === "off") return { ...setting, options: setting?.options ?? {}, mode };
  return { options: {}, mode: MODES.indexOf(mode) > MODES.indexOf(gate.mode) ? mode : gate.mode };
}
