import type { Gate } from "../engine/gate.ts";
import { evaluate } from "./evaluate.ts";

/** How `testGate` runs a gate. */
export interface TestGateOptions {
  /** The project that the examples are about. The current directory by default. */
  cwd?: string;
  /** The gate's options, as a policy would give them. */
  options?: Record<string, unknown>;
}

/**
 * Runs a gate on its own `catches` and `spares`, and throws an error that lists each one that it gets wrong.
 *
 * @example
 * ```ts
 * import { defineGate, testGate } from "@gatekit/gatekit";
 *
 * await testGate(defineGate({
 *   id: "no-sudo",
 *   description: "Nothing runs as root.",
 *   on: "PreToolUse",
 *   mode: "deny",
 *   catches: ["make && sudo make install"],
 *   spares: ["echo sudo"],
 *   async *check({ actions }) {
 *     if ((await actions()).some(({ program }) => program === "sudo")) {
 *       yield { cause: "This runs as root.", next: "Ask the user to run it." };
 *     }
 *   },
 * }));
 * ```
 */
export async function testGate(gate: Gate, { cwd, options }: TestGateOptions = {}): Promise<void> {
  const { id, catches = [], spares = [] } = gate;
  if (!catches.length && !spares.length) throw new Error(`Cannot test gate "${id}": it has no "catches" or "spares"`);
  // The engine turns a crash into a finding, which must not count as a catch.
  const crashes: unknown[] = [];
  const watched: Gate = {
    ...gate,
    async *check(context) {
      try {
        yield* gate.check(context);
      } catch (error) {
        crashes.push(error);
      }
    },
  };
  const policy = { gates: { [id]: { ...options, mode: "deny" } } };
  const faults: string[] = [];
  for (const example of [...catches, ...spares]) {
    const { findings: [finding] } = await evaluate(example, { cwd, policy, gates: [watched] });
    if (crashes.length) throw new Error(`Gate "${id}" threw on ${JSON.stringify(example)}`, { cause: crashes[0] });
    if (!finding && catches.includes(example)) faults.push(`missed ${JSON.stringify(example)}`);
    if (finding && spares.includes(example)) faults.push(`caught ${JSON.stringify(example)}: ${finding.cause}`);
  }
  if (faults.length) throw new Error(`Gate "${id}" ${faults.join(", and ")}`);
}
