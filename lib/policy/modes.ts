import type { GateSetting, PolicyInForce } from "./policy.ts";
import { type Mode, MODES } from "../schema/mode.ts";

/** A policy that no person approved can tighten a gate that is on by default, but not loosen it or set its options. */
export function settingOf(
  gate: { id: string; mode: Mode },
  { policy, approved, layers }: Pick<PolicyInForce, "policy" | "approved" | "layers">,
): GateSetting & { mode: Mode } {
  const setting = policy.gates[gate.id];
  const mode = setting?.mode ?? gate.mode;
  const isTrusted = approved || gate.mode === "off" || layers?.personal.gates[gate.id];
  if (isTrusted) return { ...setting, options: setting?.options ?? {}, mode };
  return { options: {}, mode: MODES.indexOf(mode) > MODES.indexOf(gate.mode) ? mode : gate.mode };
}
