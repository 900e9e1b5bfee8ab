import { assign, type Declaration } from "../bash/assignments.ts";
import type { Call } from "../bash/call.ts";
import { variableItems } from "../bash/shell.ts";
import { statusOf } from "../bash/truth.ts";
import { unknown } from "../bash/variables.ts";
import { calculate, valuesIn } from "../bash/words.ts";
import { printVariables } from "../programs/environment.ts";
import type { Builtins } from "../registry.ts";

export const builtins: Builtins = {
  export: declare,
  declare,
  typeset: declare,
  local: declare,
  readonly: declare,
  unset({ args, state }) {
    const functions = args.some(({ text }) => text === "-f");
    for (const { text } of args) {
      const [, name, key] = /^(\w+)(?:\[(.*)\])?$/s.exec(text) ?? [], old = state.variables.get(name);
      if (functions) state.functions.delete(name);
      else if (name && !key) state.set(name, undefined, true);
      else if (old) state.variables.set(name, { ...old, items: old.items.copy().delete(key) });
    }
    return 0;
  },
  async let({ args, state, frame }) {
    let value: number | undefined;
    for (const { text } of args) value = await calculate(text, state, frame);
    return statusOf(value === undefined ? value : value !== 0);
  },
};

async function declare(call: Call): Promise<number | undefined> {
  const { state, args, name: command } = call;
  const flags = args.filter(({ text }) => text[0] === "-").map(({ text }) => text.slice(1)).join("");
  const operands: Declaration[] = args.filter(({ text }) => !/^[-+]/.test(text));
  const exports = command === "export" ? !flags.includes("n") : flags.includes("x") || undefined;
  if (/f/i.test(flags)) {
    for (const { text } of operands) {
      if (state.functions.has(text) && exports) {
        state.functions.set(text, { ...state.functions.get(text)!, exported: true });
      }
    }
    return undefined;
  }
  if (!operands.length || flags.includes("p")) return void printVariables(call, operands);
  for (const operand of operands) {
    const [spelled, name, equals] = /^([a-z_]\w*)(=|$)/i.exec(operand.text) ?? [];
    if (!spelled) continue;
    const isLocal = state.hidden && /^(local|declare|typeset)$/.test(command) && !flags.includes("g");
    if (isLocal && !state.hidden!.has(name)) {
      state.hidden!.set(name, state.variables.get(name));
      state.variables.set(name, { items: variableItems(), exported: !!state.variables.get(name)?.exported });
    }
    const attributes = command === "export" ? "" : flags.replace(/[^ilun]/g, "");
    const current = () => {
      const value = state.get(name) ?? { ...unknown(name), origins: [{ variable: name }] };
      return state.variables.get(name) ??
        { items: variableItems(command === "export" ? [["0", value]] : []), exported: false };
    };
    if (attributes || flags.includes("A")) {
      state.variables.set(name, {
        ...current(),
        attributes: attributes.replace("n", ""),
        associative: flags.includes("A"),
      });
    }
    const setting = operand.setting ?? { name, value: { ...operand, text: operand.text.slice(spelled.length) } };
    if (equals) await assign(setting, state, valuesIn(state, call.frame));
    if (attributes.includes("n")) state.variables.set(name, { ...current(), attributes });
    if (exports !== undefined) state.variables.set(name, { ...current(), exported: exports });
  }
  return 0;
}
