import type { Arg } from "../program.ts";
import { toArg } from "../stream.ts";
import { type Shell, type Variable, variableItems } from "./shell.ts";

/** Values that differ from run to run, but are never more than a harmless word. */
const STAND_INS: Record<string, string> = {
  $: "48213",
  "!": "48214",
  BASHPID: "48213",
  PPID: "48212",
  RANDOM: "27183",
  SRANDOM: "2718281828",
  SECONDS: "0",
  LINENO: "1",
  EPOCHSECONDS: "1700000000",
  UID: "1000",
  EUID: "1000",
};

/** The variable that a name leads to, through `declare -n`. */
export function referent(name: string, shell: Shell): string {
  const variable = shell.variables.get(name);
  return variable?.attributes?.includes("n") ? variable.items.get("0")?.text ?? name : name;
}

/** A variable or special parameter. Undefined when the call knows nothing of it. */
export async function lookUp(name: string, shell: Shell): Promise<Variable | undefined> {
  if (name === "@" || name === "*") return { ...indexedArray(shell.args), open: shell.args.some(isList) };
  const own = name !== "PWD" && shell.variables.get(referent(name, shell));
  if (own) return own;
  if (/^\d+$/.test(name) && name !== "0") {
    const vague = shell.args.slice(0, Number(name)).some(isList), arg = shell.args[Number(name) - 1];
    return indexedArray(vague ? [unknown(name)] : arg ? [arg] : []);
  }
  const value = await special(name, shell);
  return value && indexedArray([value]);
}

async function special(name: string, shell: Shell): Promise<Arg | undefined> {
  const sure = (value: string | number | undefined) => value === undefined ? unknown(name) : toArg(String(value));
  if (name === "0") return sure(shell.name);
  if (name === "#") return sure(shell.args.some(isList) ? undefined : shell.args.length);
  if (name === "?") return sure(await shell.resolveStatus());
  if (name === "PWD") return sure(shell.cwd);
  if (name === "BASH_SOURCE") return sure(shell.source ?? "");
  if (name === "IFS") return sure(" \t\n");
  if (name === "OPTIND") return sure(1);
  if (Object.hasOwn(STAND_INS, name)) return { text: STAND_INS[name], known: true, origins: [{ standIn: true }] };
  return shell.get(name);
}

/** Whether a word stands for any number of words. */
export function isList({ text, known }: Arg): boolean {
  return !known && /^\$(@|\*|\{.*\[[@*]\]\})$/.test(text);
}

/** The value of a parameter that is not known. */
export function unknown(name: string): Arg {
  return { text: `$${name}`, known: false };
}

/** An indexed array. */
export function indexedArray(values: readonly Arg[]): Variable {
  return { items: variableItems(values.map((value, at) => [String(at), value])) };
}

/** The position after an indexed array's last item. */
export function endOf(variable: Variable | undefined): number {
  return Number(variable?.items.lastKey ?? -1) + 1;
}

/** The key that an expanded subscript names. A negative position counts from the end. */
export async function keyAt(
  { text, known }: Arg,
  variable: Variable | undefined,
  arithmetic: { calculate(text: string): Promise<number | undefined> },
): Promise<string | undefined> {
  if (!known || variable?.associative) return known ? text : undefined;
  const position = await arithmetic.calculate(text);
  if (position === undefined || position >= 0) return position?.toString();
  return variable && !variable.open && endOf(variable) >= -position ? String(endOf(variable) + position) : undefined;
}

/** Sets one item. With a key that is not known, every item may have changed. */
export function setItem(shell: Shell, spelled: string, key: string | undefined, value: Arg): void {
  const name = referent(spelled, shell), old = shell.variables.get(name);
  if (old?.attributes?.includes("l")) value = { ...value, text: value.text.toLowerCase() };
  if (old?.attributes?.includes("u")) value = { ...value, text: value.text.toUpperCase() };
  if (key === "0" && !old?.associative && endOf(old) <= 1) {
    return shell.set(name, value);
  }
  const items = key === undefined
    ? indexedArray([{ ...value, ...unknown(name) }]).items
    : (old?.items.copy() ?? variableItems()).set(key, value);
  shell.variables.set(name, { ...old, items, open: old?.open || key === undefined });
}
