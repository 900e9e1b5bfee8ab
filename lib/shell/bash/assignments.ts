import type { Assignment, Word } from "unbash";
import type { Arg } from "../program.ts";
import { joinArgs, toArg } from "../stream.ts";
import { type Shell, variableItems } from "./shell.ts";
import { endOf, keyAt, referent, setItem, unknown } from "./variables.ts";

/** Expands the right side of an assignment. `words.ts` provides it. */
export interface Values {
  text(word: Word): Promise<Arg>;
  fields(word: Word): Promise<Arg[]>;
  calculate(text: string): Promise<number | undefined>;
}

/** An assignment with its words expanded. */
export interface ExpandedAssignment {
  name: string;
  append?: boolean;
  index?: Arg;
  value: Arg | { key?: Arg; value: Arg }[];
}

/** An argument of `declare` and its kin that the parser read as an assignment. */
export interface Declaration extends Arg {
  setting?: ExpandedAssignment;
}

/** Expands an assignment without making it. */
export async function expandAssignment(
  { name, append, index, value }: Assignment,
  values: Values,
): Promise<ExpandedAssignment> {
  const setting = { name, append, index: index && await values.text(index) };
  if (value.type === "Word") return { ...setting, value: await values.text(value) };
  const items: { key?: Arg; value: Arg }[] = [];
  for (const word of value.elements) {
    if (/^\[[^\]]*\]=/.test(word.text)) {
      const whole = await values.text(word), end = whole.text.indexOf("]=");
      items.push({
        key: { ...whole, text: whole.text.slice(1, end) },
        value: { ...whole, text: whole.text.slice(end + 2) },
      });
    } else for (const field of await values.fields(word)) items.push({ value: field });
  }
  return { ...setting, value: items };
}

/** Makes an assignment. */
export async function assign(
  { name, append, index, value }: ExpandedAssignment,
  shell: Shell,
  values: Values,
): Promise<void> {
  const old = shell.variables.get(referent(name, shell));
  if (Array.isArray(value)) {
    const items = append && old ? old.items.copy() : variableItems();
    let next = append ? endOf(old) : 0, open = append && old?.open;
    for (const item of value) {
      const key = (item.key && await keyAt(item.key, old, values)) ?? String(next);
      items.set(key, item.value);
      next = Number(key) + 1;
      open ||= !item.value.known;
    }
    return void shell.variables.set(referent(name, shell), { ...old, items, open, exported: false });
  }
  const key = index ? await keyAt(index, old, values) : "0";
  const before = old
    ? old.items.get(key ?? "") ?? toArg("")
    : shell.get(name) ?? (/[a-z]/.test(name) ? toArg("") : unknown(name));
  if (old?.attributes?.includes("i")) {
    const sum = value.known
      ? await values.calculate(append ? `${before.text || 0}+(${value.text})` : value.text)
      : undefined;
    setItem(shell, name, key, sum === undefined ? unknown(name) : toArg(String(sum)));
  } else setItem(shell, name, key, append ? joinArgs([before, value], "") : value);
}
