import { operate } from "./operators.ts";
import type { Node } from "./tree.ts";
import { bare, derived, itemsOf, option, positional, spelling, UNKNOWN, type Value } from "./values.ts";

/** What assignment needs of the evaluator. */
export interface Binder {
  evaluate(node: Node): Promise<Value>;
  invoke(callee: Value, args: Value[]): Promise<Value>;
  memberOf(object: Value, key: Value, isCalled: boolean): Value;
  set(name: string, value: Value, isLocal: boolean): void;
}

/** Assigns to a name, a member or a slice, or takes the value apart for a pattern. */
export async function bind(binder: Binder, target: Node, value: Value, isLocal: boolean): Promise<void> {
  if (target.type === "name") binder.set(target.name, value, isLocal);
  else if (target.type === "assign") {
    await bind(binder, target.target, bare(value) === null ? await binder.evaluate(target.value) : value, isLocal);
  } else if (target.type === "list") {
    const items = itemsOf(value), unknown = derived(undefined, items ? null : value);
    const count = target.items.length, star = target.items.findIndex(({ type }) => type === "spread");
    // What follows a starred name is counted from the end.
    if (items && star >= 0) items.splice(star, 0, items.splice(star, Math.max(0, items.length - count + 1)));
    for (const [index, part] of target.items.entries()) {
      await bind(binder, part.type === "spread" ? part.value : part, items ? items[index] ?? null : unknown, isLocal);
    }
  } else if (target.type === "record") {
    for (const [key, part] of target.entries) {
      await bind(binder, part, binder.memberOf(value, await binder.evaluate(key), false), isLocal);
    }
  } else if (target.type === "member") {
    const object = bare(await binder.evaluate(target.object)), key = bare(await binder.evaluate(target.key));
    if (object instanceof Map) object.set(spelling(key) ?? "", value);
    else if (Array.isArray(object)) setItem(object, key, value);
  } else if (target.type === "call" && target.callee.type === "member") {
    const splice = binder.memberOf(await binder.evaluate(target.callee.object), "splice", true);
    const [from = 0, to = Infinity] = await Array.fromAsync(target.args, (node) => binder.evaluate(node));
    await binder.invoke(splice, [from, operate("-", to, from), ...itemsOf(value) ?? [value]]);
  }
}

function setItem(list: Value[], key: Value | undefined, value: Value): void {
  const index = typeof key !== "number" ? NaN : key < 0 ? list.length + key : key;
  if (index in list) list[index] = value;
  else list.push(derived(undefined, value));
}

/** Gives a function's parameters their arguments, by position or by name. */
export async function bindParameters(binder: Binder, parameters: Node[], args: Value[]): Promise<void> {
  const given = positional(args);
  for (const [index, parameter] of parameters.entries()) {
    const target = parameter.type === "assign" ? parameter.target : parameter;
    const named = target.type === "name" ? option(args.slice(given.length), target.name) : undefined;
    // An unknown argument may be a spread list that fills this parameter too.
    const missing = parameter.type === "assign" && !given.includes(UNKNOWN) ? null : UNKNOWN;
    if (parameter.type === "spread") await bind(binder, parameter.value, given.slice(index), true);
    else await bind(binder, parameter, index < given.length ? given[index] : named ?? missing, true);
  }
}
