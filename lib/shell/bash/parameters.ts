import type { ParameterDefaultOperation, ParameterExpansionPart, SimpleExpansionPart, Word } from "unbash";
import type { Arg } from "../program.ts";
import { joinArgs, originsOf, toArg } from "../stream.ts";
import { type Expander, type Piece, separators, wordOf } from "./fields.ts";
import type { Variable } from "./shell.ts";
import { keyAt, lookUp, setItem } from "./variables.ts";

type Parameter = Pick<ParameterExpansionPart, "text" | "parameter"> & Partial<Omit<ParameterExpansionPart, "type">>;

/** Expands `$name` or `${...}`. */
export async function expandParameter(
  written: SimpleExpansionPart | ParameterExpansionPart,
  quoted: boolean,
  expander: Expander,
): Promise<Piece[]> {
  const part: Parameter = written.type === "SimpleExpansion"
    ? { ...written, parameter: written.text.slice(1) }
    : written;
  const { operation, prefix, index } = part, { shell } = expander, form = quoted ? "quoted" : "loose";
  const unresolved = (from: Arg[]): Arg[] => [{ text: part.text, known: false, origins: originsOf(from) }];
  const spread = [index?.text, part.parameter].find((text) => text === "@" || text === "*");
  let name = part.parameter;
  if (prefix === "!" && !spread) {
    const target = (await lookUp(name, shell))?.items.get("0");
    if (!target?.known || operation?.type === "Names") return [{ ...unresolved([])[0], form }];
    name = target.text;
  }
  const variable = await lookUp(name, shell);
  let values = variable ? await select(variable, part, spread, expander) : [];
  if (!variable) values = unresolved([{ ...toArg(""), origins: [{ variable: name }] }]);

  if (prefix === "#") {
    const sure = values.every(({ known }) => known) || (spread && variable && !variable.open);
    values = sure ? [toArg(String(spread ? values.length : [...values[0]?.text ?? ""].length))] : unresolved([]);
  } else if (operation?.type === "Default") {
    const other = await fallBack(operation, name, values, !variable, quoted, expander);
    if (other) return other.length || !quoted ? other : [{ ...toArg(""), form }];
    if (operation.operator.endsWith("+")) values = unresolved([]);
  } else if (operation) {
    const { applyOperation } = await import("./operations.ts");
    if (spread && part.parameter === spread && operation.type === "Slice") values = [toArg(shell.name), ...values];
    values = await applyOperation(operation, values, !!spread, expander) ?? unresolved(values);
  }
  if (quoted && spread !== "@") values = [joinArgs(values, separators(shell)[0] ?? "")];
  return values.map((value, at) => ({ ...value, form, starts: at > 0 }));
}

async function select(
  variable: Variable,
  part: Parameter,
  spread: string | undefined,
  expander: Expander,
): Promise<Arg[]> {
  const vague = () => ({ text: part.text, known: false, origins: originsOf(variable.items.values().slice(0, 100)) });
  if (spread) {
    const values = variable.items.entries().map(([key, value]) => part.prefix === "!" ? toArg(key) : value);
    return variable.open ? [...values.filter(({ known }) => known), vague()] : values;
  }
  const key = part.index ? await keyOf(part.index, variable, expander) : "0";
  const value = key === undefined ? undefined : variable.items.get(key);
  return value ? [value] : key === undefined || variable.open ? [vague()] : [];
}

/** The key that a subscript names. */
export async function keyOf(
  index: Word,
  variable: Variable | undefined,
  expander: Expander,
): Promise<string | undefined> {
  return keyAt(wordOf(await expander.pieces(index, true)), variable, expander);
}

/** What `${name:-word}` and its kin give in place of the value. A variable that the call knows nothing of is unset. */
async function fallBack(
  { operator, operand }: ParameterDefaultOperation,
  name: string,
  values: Arg[],
  inherited: boolean,
  quoted: boolean,
  expander: Expander,
): Promise<Piece[] | undefined> {
  const kind = operator.at(-1), sure = values.every(({ known }) => known);
  if (!sure && !(inherited && (kind === "-" || kind === "="))) return undefined;
  const missing = !sure || !values.length || (operator[0] === ":" && values.every(({ text }) => !text));
  if (kind === "+" ? missing : !missing) return kind === "+" ? [] : undefined;
  if (kind === "?") {
    Object.assign(expander.shell, { leaving: { kind: "exit", levels: 1 }, status: 1 });
    return [];
  }
  // The real value may be another, so the default decides no branch and can still show the variable.
  const origins = sure ? [] : [...originsOf(values), { standIn: true }];
  const pieces = (await expander.pieces(operand, quoted)).map((piece): Piece => ({
    ...piece,
    form: piece.form === "bare" ? "loose" : piece.form,
    origins: [...origins, ...piece.origins ?? []],
  }));
  // `rm -rf "${DIR:-}"/*` says nothing of what DIR holds.
  if (!sure && !wordOf(pieces).text) return undefined;
  if (kind === "=") setItem(expander.shell, name, "0", wordOf(pieces));
  return pieces;
}
