// The methods of lists and dictionaries.
import type { Interpreter } from "./language.ts";
import { contains } from "./operators.ts";
import {
  bare,
  byName,
  concatenate,
  derived,
  itemsOf,
  MAX_ITEMS,
  partOf,
  spelling,
  Traced,
  UNKNOWN,
  type Value,
} from "./values.ts";

type Method<T> = (
  plain: T,
  args: Value[],
  whole: Value,
  interpreter: Interpreter,
) => Value | void | Promise<Value | void>;

/** Calls `callback` on each item, and pairs the items with the results. */
async function visit(interpreter: Interpreter, list: Value, callback: Value | undefined): Promise<[Value, Value][]> {
  const pairs: [Value, Value][] = [];
  await interpreter.each(list, async (item, index) => {
    pairs.push([item, await interpreter.invoke(callback ?? UNKNOWN, [item, index])]);
  });
  return pairs;
}

/** What `callback` gives for each item. It is handed the item alone. */
export async function mapped(interpreter: Interpreter, list: Value, callback: Value): Promise<Value[]> {
  return (await visit(interpreter, list, ([item]) => interpreter.invoke(callback, [item]))).map(([, result]) => result);
}

/** The items that `callback` keeps, or may keep. */
export async function filtered(interpreter: Interpreter, list: Value, callback: Value | undefined): Promise<Value> {
  const pairs = await visit(interpreter, list, callback);
  if (pairs.some(([, kept]) => interpreter.truth(kept) === undefined)) {
    interpreter.runtime.exact = false;
    if (!interpreter.runtime.guesses) return UNKNOWN;
  }
  return pairs.filter(([, kept]) => interpreter.truth(kept) !== false).map(([item]) => item);
}

/** A list in order. Where a key or a comparison decides, no position is known to hold a given item. */
export function sorted(list: Value, isPlain: boolean): Value {
  const items = itemsOf(list);
  if (!items || !isPlain || items.some((item) => spelling(item) === undefined)) return derived(undefined, list);
  const key = (item: Value) => typeof item === "number" ? item : spelling(item)!;
  return items.sort((a, b) => key(a) < key(b) ? -1 : 1);
}

function insert(list: Value[], at: number, removed: number, items: Value[]): void {
  const rest = list.splice(at).slice(removed);
  for (const item of list.length + items.length > MAX_ITEMS ? [UNKNOWN] : items.concat(rest)) list.push(item);
}

/** The keys, values or pairs of a dictionary. */
export function dictionaryPart(dictionary: Value, part: "keys" | "values" | "entries"): Value {
  const plain = bare(dictionary);
  if (!(plain instanceof Map)) return part === "keys" ? UNKNOWN : derived(undefined, dictionary);
  return part === "keys" ? [...plain.keys()] : partOf(dictionary, [...plain[part]()]);
}

/** List methods by name. */
export const LIST_METHODS: Record<string, Method<Value[]>> = byName<Method<Value[]>>({
  "push append add": (list, args) => insert(list, list.length, 0, args),
  extend: (list, [more]) => insert(list, list.length, 0, itemsOf(more) ?? [more]),
  unshift: (list, args) => insert(list, 0, 0, args),
  insert: (list, [at, item]) => insert(list, Number(spelling(at)), 0, [item]),
  splice: (list, [at, count, ...items]) =>
    insert(list, Number(spelling(at)), Number(spelling(count) ?? Infinity), items),
  remove: (list, [item]) => {
    const at = list.findIndex((other) => spelling(other) !== undefined && spelling(other) === spelling(item));
    if (at >= 0) list.splice(at, 1);
  },
  pop: (list, [at = -1], whole) => partOf(whole, list.splice(Number(spelling(at)), 1)[0]),
  shift: (list, _, whole) => partOf(whole, list.shift()),
  at: (list, [at], whole) => typeof at === "number" ? partOf(whole, list.at(at)) : derived(undefined, whole),
  slice: (list, args, whole) =>
    args.every((arg) => typeof arg === "number") ? partOf(whole, list.slice(...args)) : derived(undefined, whole),
  concat: (list, args, whole) => partOf(whole, list.concat(args.flatMap((arg) => itemsOf(arg) ?? [arg]))),
  "flat flatten": (_, __, whole) => itemsOf(whole)!.flatMap((item) => itemsOf(item) ?? [item]),
  "copy values toArray to_a": (list, _, whole) => partOf(whole, [...list]),
  reverse: (list, _, whole) => partOf(whole, list.reverse()),
  "sort toSorted": (list, args, whole) => {
    const result = sorted(whole, !args.length);
    insert(list, 0, Infinity, itemsOf(result) ?? [result]);
    return result;
  },
  "includes has include?": (_, [item], whole) => contains(whole, item),
  join: (_, [separator = ","], whole) => concatenate(itemsOf(whole)!, spelling(separator)),
  entries: (_, __, whole) => itemsOf(whole)!.map((item, index) => [index, item]),
  "map forEach each": async (_, [callback], whole, interpreter) =>
    (await visit(interpreter, whole, callback)).map(([, result]) => result),
  flatMap: async (_, [callback], whole, interpreter) =>
    (await visit(interpreter, whole, callback)).flatMap(([, result]) => itemsOf(result) ?? [result]),
  "filter select": (_, [callback], whole, interpreter) => filtered(interpreter, whole, callback),
  "some every": async (_, [callback], whole, interpreter) => {
    const truths = new Set((await visit(interpreter, whole, callback)).map(([, result]) => interpreter.truth(result)));
    return truths.size === 1 ? [...truths][0] ?? UNKNOWN : UNKNOWN;
  },
});

/** Dictionary methods by name. */
export const DICTIONARY_METHODS: Record<string, Method<Map<string, Value>>> = byName<Method<Map<string, Value>>>({
  get: (map, [key, fallback = null], whole) => {
    const name = spelling(key);
    if (name === undefined) return derived(undefined, whole);
    return map.has(name) ? partOf(whole, map.get(name)) : fallback;
  },
  setdefault: (map, [key, fallback = null], whole) => {
    const name = spelling(key) ?? "";
    if (!map.has(name)) map.set(name, fallback);
    return partOf(whole, map.get(name));
  },
  update: (map, args) =>
    args.map(bare).forEach((more) => more instanceof Map && more.forEach((value, key) => map.set(key, value))),
  "pop delete": (map, [key], whole) => {
    const value = map.get(spelling(key) ?? "");
    map.delete(spelling(key) ?? "");
    return partOf(whole, value);
  },
  keys: (_, __, whole) => dictionaryPart(whole, "keys"),
  values: (_, __, whole) => dictionaryPart(whole, "values"),
  "items entries": (_, __, whole) => dictionaryPart(whole, "entries"),
});

/** JSON text as a value. */
export function fromJson(source: Value | undefined): Value {
  const text = spelling(source);
  try {
    const revive = (_: string, value: Value) => value?.constructor === Object ? new Map(Object.entries(value)) : value;
    return derived(text === undefined ? undefined : JSON.parse(text, revive), source);
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
    return derived(undefined, source);
  }
}

/** A value as it is printed. A list or a dictionary is only roughly so. */
export function displayed(value: Value): Value {
  const plain = bare(value);
  return Array.isArray(plain) || plain instanceof Map || typeof plain === "boolean" ? toJson(value, undefined) : value;
}

/** A value as JSON text. Its spacing may differ from the library's. */
export function toJson(value: Value | undefined, indent: Value | undefined): Value {
  let isKnown = true, budget = 100_000;
  const plain = (item: Value | undefined, depth: number): unknown => {
    const inner = bare(item);
    if (budget-- > 0 && depth < 50) {
      if (Array.isArray(inner)) return inner.map((part) => plain(part, depth + 1));
      if (inner instanceof Map) {
        return Object.fromEntries([...inner].map(([key, part]) => [key, plain(part, depth + 1)]));
      }
      if (inner === null || ["string", "number", "boolean"].includes(typeof inner)) return inner;
    }
    isKnown = false;
  };
  const text = JSON.stringify(plain(value, 0), null, typeof indent === "number" ? indent : undefined);
  return derived(isKnown ? text : new Traced(undefined), value);
}
