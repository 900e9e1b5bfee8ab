import { formatDuration } from "../../base/duration.ts";
import { suggest } from "../../base/suggest.ts";
import { POLICY_FILE, type Project } from "../../ledger/project.ts";
import { readGrants } from "../../policy/grants.ts";
import { settingOf } from "../../policy/modes.ts";
import type { PolicyInForce } from "../../policy/policy.ts";
import { policyJsonSchema } from "../../policy/schema.ts";
import { formattedJson } from "../report/formatted_json.ts";
import { gateReference, referencePage } from "../report/gate_reference.ts";
import { type Command, JSON_FLAG, UsageError } from "../command.ts";
import { details, type GateStanding, overview } from "./gates_text.ts";
import { projectGates, projectPolicy } from "../policy.ts";
import { print, printJson } from "../terminal.ts";

export const command: Command = {
  words: "[GATE...]",
  details: "A preset is a gate that is off until the policy names it.",
  flags: {
    ...JSON_FLAG,
    markdown: { description: "Print the manual's reference page." },
    schema: { description: `Print the JSON Schema of ${POLICY_FILE}.` },
  },
  examples: [
    ["gates", "every gate and preset, with its mode here"],
    ["gates lost-work", "one gate's options and examples"],
    ["gates --schema > gatekit.schema.json", "let an editor check the policy"],
  ],
  readOnly: true,
  async run({ words, has, project }) {
    const formats = ["json", "markdown", "schema"].filter(has);
    if (formats.length > 1) throw new UsageError(`--${formats.join(" and --")} exclude each other.`, "Choose one.");
    if (has("markdown") || has("schema")) {
      if (words.length) throw new UsageError(`--${formats[0]} covers every gate.`, `Leave out "${words[0]}".`);
      const gates = await projectGates(project);
      print(...has("schema") ? [formattedJson(policyJsonSchema(gates))] : referencePage(gates.map(gateReference)));
      return true;
    }
    const inForce = await projectPolicy(project);
    const all = await standings(project, inForce);
    const named = words.map((id) => {
      const gate = all.find((one) => one.id === id);
      if (gate) return gate;
      if (inForce.policy.rules.some((rule) => rule.id === id)) {
        throw new UsageError(`${id} is a rule of this project's own.`, `It is defined in ${POLICY_FILE}.`);
      }
      throw new UsageError(`There is no gate "${id}".`, suggest(id, all.map((one) => one.id)));
    });
    if (has("json")) printJson({ policy: inForce.file, gates: named.length ? named : all });
    else {
      print(...named.length ? named.flatMap(details).slice(1) : overview(all, inForce));
      if (inForce.file !== "current") {
        print("", `${POLICY_FILE} has an edit that is not in force. See \`gatekit status\`.`);
      }
    }
    return true;
  },
};

async function standings(project: Project, inForce: PolicyInForce): Promise<GateStanding[]> {
  const { pauses } = readGrants(project.store);
  return (await projectGates(project)).map((gate) => {
    const { mode, promoteAfter, options } = settingOf(gate, inForce);
    const set = Object.entries(options).map(([name, value]) => [
      name,
      gate.options?.[name]?.type === "duration" ? formatDuration(value as number) : value,
    ]);
    const pausedUntil = pauses[gate.id] && new Date(pauses[gate.id].until).toISOString();
    return { ...gateReference(gate), mode, promoteAfter, pausedUntil, set: Object.fromEntries(set) };
  });
}
