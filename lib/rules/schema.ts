import type { GateInfo } from "../policy/gate_info.ts";
import type { Policy } from "../policy/policy.ts";
import type { CrossFault } from "../policy/values.ts";

/** This area's keys of a policy file. */
export function rulesShape(): Record<never, never> {
  return {};
}

/** Faults that show only in the whole policy. */
export function ruleFaults(_policy: Policy, _gates: readonly GateInfo[]): CrossFault[] {
  return [];
}
