import type { PolicyInForce } from "../../policy/policy.ts";
import type { Mode } from "../../schema/mode.ts";
import { POLICY_FILE } from "../../ledger/project.ts";
import { localTime } from "../report/describe.ts";
import { formattedJson } from "../report/formatted_json.ts";
import { background, exampleText, type GateReference, LOCKED } from "../report/gate_reference.ts";
import { asLine, asText, columns, style, titled, VERDICT_STYLE } from "../terminal.ts";
import { wrap } from "../wrap.ts";

/** A gate as it stands in one project. */
export interface GateStanding extends GateReference {
  mode: Mode;
  promoteAfter?: number;
  pausedUntil?: string;
  /** The options that the policy sets. */
  set: Record<string, unknown>;
}

const painted = (mode: Mode) => mode === "off" ? style.dim(mode) : VERDICT_STYLE[mode](mode);

/** Every gate, preset and rule with its mode. */
export function overview(gates: GateStanding[], { policy }: PolicyInForce): string[] {
  const rows = gates.map(({ id, mode, defaultMode, pausedUntil }) => [
    style.bold(id),
    pausedUntil ? style.yellow("paused") : painted(mode),
    style.dim(defaultMode),
  ]);
  const [head, ...starts] = columns([["", "in force", "default", ""], ...rows.map((row) => [...row, "|"])], "  ");
  const indent = " ".repeat(head.length + 2);
  const listed = (kind: GateStanding["kind"]) =>
    gates.flatMap((gate, index) => {
      if (gate.kind !== kind) return [];
      const options = gate.options.length ? `\nOptions: ${gate.options.map(({ name }) => name).join(", ")}` : "";
      const [first, ...rest] = wrap(`\n${gate.description}${options}`, indent).slice(1);
      return [starts[index].slice(0, -1) + first.trimStart(), ...rest];
    });
  const rules = policy.rules
    .map(({ id, mode = "deny", message = "" }) => [asLine(id), painted(mode), asLine(message, 70)]);
  return [
    style.bold("Gates") + style.dim(head.slice("Gates".length)),
    ...listed("gate"),
    "",
    style.bold("Presets"),
    ...listed("preset"),
    ...titled("This project's rules", columns(rules, "  ")),
    "",
    "`gatekit gates GATE` has a gate's options, defaults and examples.",
  ];
}

/** All about one gate, after an empty line. */
export function details(gate: GateStanding): string[] {
  const { id, mode, defaultMode, modeWhenOn, promoteAfter, pausedUntil, options, set } = gate;
  const value = (label: string, shown: unknown) => `    ${style.dim(label)} ${asText(JSON.stringify(shown))}`;
  const examples = (list: GateStanding["catches"]) => list.map((example) => `  ${asLine(exampleText(example))}`);
  return [
    "",
    ...wrap(`${style.bold(id)}: ${gate.description}`, "  "),
    ...background(gate).flatMap((text) => ["", ...wrap(`  ${text}`, "  ")]),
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
