import type { Gate } from "../../engine/gate.ts";
import type { OptionSpec } from "../../policy/gate_info.ts";
import type { Example, WrittenRule } from "../../rules/rule.ts";
import { optionValues, writtenDefault } from "../../policy/gate_schema.ts";
import type { Mode } from "../../schema/mode.ts";
import { formattedJson } from "./formatted_json.ts";
import { code, table } from "./markdown_text.ts";

/** All that the CLI and the manual say of a gate. */
export interface GateReference extends Pick<Gate, "id" | "description" | "why" | "notes" | "turnOff"> {
  /** A preset is off until a policy names it. */
  kind: "gate" | "preset";
  events: string[];
  defaultMode: Mode;
  /** A preset's mode when a policy switches it on without naming one. */
  modeWhenOn?: Mode;
  locked: boolean;
  options: { name: string; type: OptionSpec["type"]; default: unknown; description: string }[];
  catches: Example[];
  spares: Example[];
  /** For a preset that is plain policy: the rules that it stands for by default, ready to copy. */
  rules?: WrittenRule[];
}

/** What the manual says of a gate that no approval, pause or switch can soften. */
export const LOCKED = "Only the approved policy can soften it: no one-time approval, pause or `GATEKIT_OFF`.";

/** Describes a gate from its definition. */
export function gateReference(gate: Gate): GateReference {
  const { id, description, why, notes, turnOff, on, mode, modeWhenOn = "deny", locked = false, options = {} } = gate;
  return {
    id,
    description,
    why,
    notes,
    turnOff,
    kind: mode === "off" ? "preset" : "gate",
    events: [on].flat(),
    defaultMode: mode,
    ...mode === "off" && { modeWhenOn },
    locked,
    options: Object.entries(options).map(([name, spec]) => (
      { name, type: spec.type, default: writtenDefault(spec), description: spec.description }
    )),
    catches: gate.catches ?? [],
    spares: gate.spares ?? [],
    rules: gate.rules?.(optionValues(gate)).map((rule) => modeWhenOn === "deny" ? rule : { ...rule, mode: modeWhenOn }),
  };
}

/** An example as one would type it, or the tool with its input. */
export function exampleText(example: Example): string {
  return typeof example === "string" ? example : `${example.tool} ${JSON.stringify(example.input)}`;
}

/** Why a gate exists, what else to know of it, and when to do without it, as paragraphs. */
export function background({ why, notes = [], turnOff }: GateReference): string[] {
  return [...why ? [`Why: ${why}`] : [], ...notes, ...turnOff ? [`When to turn it off: ${turnOff}`] : []];
}

/** The manual's page on the gates. */
export function referencePage(gates: GateReference[]): string[] {
  const index = (kind: GateReference["kind"], modeTitle: string) =>
    table(
      [kind === "gate" ? "Gate" : "Preset", modeTitle, "What holds"],
      gates.filter((gate) => gate.kind === kind)
        .map((gate) => [`[${gate.id}](#${gate.id})`, gate.modeWhenOn ?? gate.defaultMode, prose(gate.description)]),
    );
  const blocks = [
    ["<!-- Made by `gatekit gates --markdown` from the gates' definitions. Change those, not this page. -->"],
    ["# Gates and presets"],
    [
      "`gatekit gates` lists these with the modes in force in a project. Under `gates` in `gatekit.jsonc`, each takes " +
      "a mode (`off`, `observe`, `warn`, `ask` or `deny`), `true` or `false`, or an object with `mode`, " +
      "`promoteAfter` and its own options. [gatekit.schema.json](gatekit.schema.json) gives an editor the same.",
    ],
    ["## On by default"],
    index("gate", "Mode"),
    ["## Off until a policy names them"],
    index("preset", "Mode when on"),
    ["## Reference"],
    ...gates.flatMap(section),
  ];
  return blocks.flatMap((block, index) => index ? ["", ...block] : block);
}

/** A description as Markdown: outside its code spans, nothing is markup. */
function prose(text: string): string {
  return text.split(/(`[^`]*`)/).map((part, index) => index % 2 ? part : part.replace(/[*<[\]]|\b_|_\b/g, "\\$&"))
    .join("");
}

function section(gate: GateReference): string[][] {
  const { id, description, events, defaultMode, modeWhenOn, locked, options, catches, spares, rules } = gate;
  const mode = modeWhenOn
    ? `Off by default; \`"${id}": true\` sets \`${modeWhenOn}\`.`
    : `Default: \`${defaultMode}\`.`;
  // A long default would stretch every row of the table, so it follows as a line of its own.
  const isLong = (value: unknown) => JSON.stringify(value).length > 60;
  const rows = options.map(({ name, type, default: value, description }) => [
    code(name),
    type,
    isLong(value) ? "below" : code(JSON.stringify(value)),
    prose(description),
  ]);
  const examples = (title: string, list: Example[]) =>
    list.length ? [[title], list.map((example) => `- ${code(exampleText(example))}`)] : [];
  return [
    [`### ${id}`],
    ...[description, ...background(gate)].map((text) => [prose(text)]),
    [`${mode} Runs on ${events.join(", ")}.${locked ? ` ${LOCKED}` : ""}`],
    ...rows.length ? [table(["Option", "Type", "Default", "Meaning"], rows)] : [],
    ...options.filter((option) => isLong(option.default)).map(({ name, default: value }) => [
      `Default of ${code(name)}: ${[value].flat().map((item) => code(JSON.stringify(item))).join(", ")}`,
    ]),
    ...examples("Catches:", catches),
    ...examples("Spares:", spares),
    ...rules?.length ? [["As rules:"], ["```jsonc", formattedJson(rules), "```"]] : [],
  ];
}
