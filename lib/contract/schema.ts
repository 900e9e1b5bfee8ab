import type { Policy } from "../policy/policy.ts";
import type { CrossFault } from "../policy/values.ts";

/** This area's keys of a policy file. */
export function contractShape(): Record<never, never> {
  return {};
}

/** Faults that show only in the whole policy. */
export function contractFaults(_policy: Policy): CrossFault[] {
  return [];
}
