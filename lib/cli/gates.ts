import { formatDuration } from "../base/duration.ts";
import { suggest } from "../base/suggest.ts";
import { settingOf } from "../policy/policy.ts";
import type { Project } from "../ledger/project.ts";
import { readGrants } from "../policy/grants.ts";
import { type Mode, POLICY_FILE, type PolicyInForce } from "../policy/policy.ts";
import { policyJsonSchema } from "../policy/schema.ts";
import { localTime } from "../report/describe.ts";
import { formattedJson } from "../report/formatted_json.ts";
import { exampleText, type GateReference, gateReference, LOCKED, referencePage } from "../report/gate_reference.ts";
import { type Command, JSON_FLAG, UsageError } from "./command.ts";
import { projectGates, projectPolicy } from "./policy.ts";
import { asLine, asText, columns, print, printJson, style, VERDICT_STYLE, wrap } from "./terminal.ts";

/** A gate as it stands in one project. */
interface Standing extends GateReference {
  mode: Mode;
  promoteAfter?: number;
  pausedUntil?: string;
  /** The options that the policy sets. */
  set: Record<string, unknown>;
}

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

async function standings(project: Project, inForce: PolicyInForce): Promise<Standing[]> {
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

const painted = (mode: Mode) => mode === "off" ? style.dim(mode) : VERDICT_STYLE[mode](mode);

function overview(gates: Standing[], { policy }: PolicyInForce): string[] {
  const rows = gates.map(({ id, mode, defaultMode, pausedUntil }) => [
    style.bold(id),
    pausedUntil ? style.yellow("paused") : painted(mode),
    style.dim(defaultMode),
  ]);
  const [head, ...starts] = columns([["", "in force", "default", ""], ...rows.map((row) => [...row, "|"])], "  ");
  const indent = " ".repeat(head.length + 2);
  const listed = (kind: Standing["kind"]) =>
    gates.flatMap((gate, index) => {
      if (gate.kind !== kind) return [];
      const options = gate.options.length ? `\nOptions: ${gate.options.map(({ name }) => name).join(", ")}` : "";
      const [first, ...rest] = wrap(`\n${gate.description}${options}`, indent).slice(1);
      return [starts[index].slice(0, -1) + first.trimStart(), ...rest];
    });
  const rules = policy.rules.map((
    { id, mode = "deny", message = "" },
  ) => [asLine(id), painted(mode), asLine(message, 70)]);
  return [
    style.bold("Gates") + style.dim(head.slice("Gates".length)),
    ...listed("gate"),
    "",
    style.bold("Presets"),
    ...listed("preset"),
    ...rules.length ? ["", style.bold("This project's rules"), ...columns(rules, "  ")] : [],
    "",
    "`gatekit gates GATE` has a gate's options, defaults and examples.",
  ];
}

function details(gate: Standing): string[] {
  const { id, mode, defaultMode, modeWhenOn, promoteAfter, pausedUntil, options, set } = gate;
  const titled = (title: string, lines: string[]) => lines.length ? ["", style.bold(title), ...lines] : [];
  const value = (label: string, shown: unknown) => `    ${style.dim(label)} ${asText(JSON.stringify(shown))}`;
  const examples = (list: Standing["catches"]) => list.map((example) => `  ${asLine(exampleText(example))}`);
  return [
    "",
    ...wrap(`${style.bold(id)}: ${gate.description}`, "  "),
    "",
    ...columns([
      [style.dim("in force"), painted(mode) + (promoteAfter ? `, and deny after ${promoteAfter} warnings` : "")],
      ...pausedUntil ? [[style.dim("paused"), `until ${localTime(pausedUntil)}`]] : [],
      [style.dim("default"), defaultMode + (modeWhenOn ? `; ${modeWhenOn} when switched on` : "")],
      [style.dim("runs on"), gate.events.join(", ")],
      [style.dim("to set it"), `"gates": { "${id}": "${modeWhenOn ?? defaultMode}" } in ${POLICY_FILE}`],
    ], "  "),
    ...gate.locked ? [`  ${LOCKED}`] : [],
    ...titled(
      "Options",
      options.flatMap((option) => [
        ...wrap(`  ${style.cyan(option.name)} (${option.type}): ${option.description}`, "    "),
        value("default", option.default),
        ...option.name in set ? [value("in force", set[option.name])] : [],
      ]),
    ),
    ...titled("Catches", examples(gate.catches)),
    ...titled("Spares", examples(gate.spares)),
    ...titled("As rules", gate.rules?.length ? [`  ${formattedJson(gate.rules, "  ")}`] : []),
  ];
}
