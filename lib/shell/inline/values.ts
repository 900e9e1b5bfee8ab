import { UNRESOLVED } from "../partial_script.ts";
import type { Arg, Origin } from "../program.ts";

/** Text or a list that grows past these is no longer followed. */
export const MAX_SIZE = 2_000_000;
export const MAX_ITEMS = 100_000;
const MAX_ADDED = 100;

/** What an expression stands for. */
export type Value =
  | string
  | number
  | boolean
  | null
  | Value[]
  | Map<string, Value>
  | Callable
  | Traced
  | Library
  | FilePath
  | Pattern
  | Instance
  | Sequence;

/** A function of the script, or of a library. */
export type Callable = (args: Value[]) => Value | void | Promise<Value | void>;

/** Where a value came from, and what is known of it when its whole is not. */
export interface Trace {
  origins?: Origin[];
  /** A listing or a glob produced it. */
  found?: boolean;
  /** Its text, with `UNRESOLVED` for the parts that are not known. */
  draft?: string;
  /** It is a variable of the environment that nothing is known to set. */
  unset?: boolean;
  /** Literal text that the script has put into it. */
  added?: string[];
}

/** A value with a history. `value` is undefined when it is not known. */
export class Traced {
  constructor(readonly value: Value | undefined, readonly trace: Trace = {}) {}
}

/** A module, or something in one, by its dotted name. */
export class Library {
  constructor(readonly name: string) {}
}

/** A `pathlib` path. */
export class FilePath {
  constructor(readonly text: string) {}
}

/** A regular expression. */
export class Pattern {
  constructor(readonly source: string, readonly flags: string) {}
}

/**
 * An object of a library. `content` is what reading it, or looping over it, gives. Its member `#trace` is what printing
 * it would show.
 */
export class Instance {
  constructor(
    readonly get: (name: string) => Value | undefined,
    readonly content: () => Value | Promise<Value> = () => UNKNOWN,
  ) {}
}

/** Items that are worked out one at a time, so that a loop's body can affect the later ones. */
export class Sequence {
  constructor(readonly items: Iterable<Value>) {}
}

/** Arguments passed by name. They come last, where JavaScript puts its options. */
export class Keywords extends Map<string, Value> {}

/** A value of which nothing is known. */
export const UNKNOWN: Traced = new Traced(undefined);

/** An object with fixed members. */
export function instance(members: Record<string, Value>, content?: Instance["content"]): Instance {
  return new Instance((name) => own(members, name), content);
}

/** An entry of a table, never one that all objects inherit. */
export function own<T>(table: Record<string, T>, name: string): T | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

/** A table whose keys list several names apart by spaces, as one entry a name. */
export function byName<T>(table: Record<string, T>): Record<string, T> {
  return Object.fromEntries(
    Object.entries(table).flatMap(([names, entry]) => names.split(" ").map((name) => [name, entry])),
  );
}

/** The value without its history; undefined when it is not known. */
export function bare(value: Value | undefined): Exclude<Value, Traced> | undefined {
  return value instanceof Traced ? bare(value.value) : value;
}

/** The history of some values and of all that they hold. */
export function traceOf(values: (Value | undefined)[]): Trace {
  const origins = new Set<Origin>(), added = new Set<string>(), seen = new Set(values);
  let found = false;
  for (const value of seen) {
    if (value instanceof Traced) {
      value.trace.origins?.forEach((origin) => origins.add(origin));
      value.trace.added?.forEach((text) => added.add(text));
      found ||= Boolean(value.trace.found);
      seen.add(value.value);
    } else if (Array.isArray(value) || value instanceof Map) value.forEach((item: Value) => seen.add(item));
    else if (value instanceof Instance) seen.add(value.get("#trace"));
  }
  return { origins: [...origins], added: [...added].slice(-MAX_ADDED), found };
}

/** `result`, marked as made from `inputs`. A number or a truth value holds nothing of them. */
export function derived(result: Value | undefined, ...inputs: (Value | undefined)[]): Value {
  if (typeof result === "number" || typeof result === "boolean" || result === null) return result;
  const isHuge = typeof result === "string"
    ? result.length > MAX_SIZE
    : Array.isArray(result) && result.length > MAX_ITEMS;
  const trace = traceOf(result instanceof Traced ? [result, ...inputs] : inputs);
  if (result !== undefined && !isHuge && !trace.origins?.length && !trace.found) return result;
  return new Traced(isHuge ? undefined : bare(result), trace);
}

/** A variable that nothing is known to set takes its default, as in the shell's `${NAME:-default}`. */
export function orDefault(value: Value, fallback: Value | undefined): Value | undefined {
  const applies = value instanceof Traced && value.trace.unset && spelling(fallback);
  return applies ? derived(fallback, value) : undefined;
}

/** A part of `whole`, which keeps the history of the whole but not that of its other parts. */
export function partOf(whole: Value, part: Value | undefined): Value {
  return derived(part, whole instanceof Traced ? new Traced(undefined, whole.trace) : undefined);
}

/** The value as a string or a path would spell it. */
export function spelling(value: Value | undefined): string | undefined {
  const plain = bare(value);
  if (plain instanceof FilePath) return plain.text;
  return typeof plain === "string" || typeof plain === "number" ? String(plain) : undefined;
}

/** Applies `change` if every input is known text. */
export function fromTexts(inputs: Value[], change: (...texts: string[]) => Value | undefined): Value {
  const texts = inputs.map(spelling);
  const isKnown = texts.length >= change.length && texts.length < 1000 && !texts.includes(undefined);
  return derived(isKnown ? change(...texts as string[]) : undefined, inputs);
}

/** The value as a word of a command. */
export function argOf(value: Value | undefined): Arg {
  const text = spelling(value), { origins, found } = traceOf([value]);
  return { text: text ?? draftOf(value), known: text !== undefined, origins, found };
}

/** A word of a command as a value. */
export function valueOfArg({ text, known, origins, found }: Arg): Traced {
  return new Traced(known ? text : undefined, { origins, found });
}

function draftOf(value: Value | undefined): string {
  return (value instanceof Traced ? value.trace.draft : undefined) ?? UNRESOLVED;
}

/** Values joined into one string. */
export function concatenate(parts: Value[], separator = ""): Value {
  const texts = parts.map((part) => spelling(part) ?? draftOf(part));
  if (texts.reduce((sum, text) => sum + text.length + separator.length, 0) > MAX_SIZE) return derived(undefined, parts);
  if (parts.every((part) => spelling(part) !== undefined)) return derived(texts.join(separator), parts);
  const trace = traceOf(parts);
  const added = [...trace.added!, ...parts.filter((part) => typeof part === "string").filter((part) => part.trim())];
  return new Traced(undefined, { ...trace, added, draft: texts.reduce((whole, text) => whole + separator + text) });
}

/** The items of a list; undefined for anything else. */
export function itemsOf(value: Value | undefined): Value[] | undefined {
  const list = bare(value);
  return Array.isArray(list) ? list.map((item) => partOf(value!, item)) : undefined;
}

/** Whether a test holds; undefined when that is not known. */
export function truthOf(value: Value | undefined, emptyIsFalse = true): boolean | undefined {
  const plain = bare(value);
  if (plain === undefined || plain instanceof Library) return undefined;
  if (emptyIsFalse && Array.isArray(plain)) return plain.length > 0;
  return emptyIsFalse && plain instanceof Map ? plain.size > 0 : Boolean(plain);
}

/** The option `name` among a call's arguments, whether given by name or in an object. */
export function option(args: Value[], name: string): Value | undefined {
  return args.map(bare).findLast((arg): arg is Map<string, Value> => arg instanceof Map && arg.has(name))?.get(name);
}

/** The arguments that are given by position. */
export function positional(args: Value[]): Value[] {
  return args.filter((arg) => !(arg instanceof Keywords));
}

/** The argument at `index`, or else the one passed as one of `names`. */
export function argument(args: Value[], index: number, ...names: string[]): Value | undefined {
  return index < positional(args).length
    ? args[index]
    : names.map((name) => option(args, name)).find((arg) => arg !== undefined);
}
