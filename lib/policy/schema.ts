import { contractFaults, contractShape } from "../contract/schema.ts";
import { pipelineFaults, pipelinesShape } from "../pipeline/schema.ts";
import { rulesShape } from "../rules/schema.ts";
import type { GateInfo } from "./gate_info.ts";
import { gatesSchema } from "./gate_schema.ts";
import type { Policy } from "./policy.ts";
import { count, type CrossFault, flag, oneOrMore, section, text, z } from "../schema/values.ts";

/** One file's part of a policy. */
export type PolicyLayer = Partial<Policy> & { extends?: string[] };

/** The schema of one policy file. Nothing has a default here, so that a file leaves alone what it does not name. */
export function policySchema(gates: readonly GateInfo[]): z.ZodType<PolicyLayer> {
  return section({
    $schema: z.string().optional().describe("Where editors find this schema."),
    version: count(1).refine((version) => version === 1, {
      error: "is newer than this gatekit reads. Upgrade gatekit.",
    })
      .optional().describe("The version of the policy format: 1."),
    extends: oneOrMore(text()).optional()
      .describe("Other policy files to take in, by path from this one. This file's settings win."),
    unattended: flag().optional().describe("Turn every question into a denial, so that a run never waits on a dialog."),
    gates: gatesSchema(gates).optional().describe("The mode and options of each gate."),
    ...contractShape(),
    ...rulesShape(),
    ...pipelinesShape(),
  }).transform(({ $schema: _schema, version: _version, ...layer }) => layer);
}

/** The JSON Schema that editors check `gatekit.jsonc` with. */
export function policyJsonSchema(gates: readonly GateInfo[]): Record<string, unknown> {
  const schema = z.toJSONSchema(policySchema(gates), { io: "input", target: "draft-7", reused: "inline" });
  return { ...schema, title: "gatekit policy", allowComments: true, allowTrailingCommas: true };
}

/** Checks what the schema of one file cannot. */
export function crossFaults(policy: Policy, gates: readonly GateInfo[]): CrossFault[] {
  return [...contractFaults(policy), ...ruleFaults(policy, gates), ...pipelineFaults(policy)];
}

/** Faults that show only in the whole policy. A preset that is off leaves its id free. */
function ruleFaults(policy: Policy, gates: readonly GateInfo[]): CrossFault[] {
  const isOn = ({ id, mode }: GateInfo) => (policy.gates[id]?.mode ?? mode) !== "off";
  return policy.rules.filter(({ id }) => gates.some((gate) => gate.id === id && isOn(gate))).map(({ id }) => ({
    path: ["rules", id, "id"],
    message: `is "${id}", which is the id of a gate. Messages and pauses could not tell them apart; rename the rule.`,
  }));
}
