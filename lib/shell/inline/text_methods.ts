// The methods of strings. The languages' names for them hardly clash, so one table serves all.
import { boundedRegex } from "./bounded_regex.ts";
import {
  bare,
  byName,
  concatenate,
  derived,
  fromTexts,
  itemsOf,
  MAX_SIZE,
  option,
  Pattern,
  positional,
  spelling,
  Traced,
  traceOf,
  UNKNOWN,
  type Value,
} from "./values.ts";

type Method = (text: Value, args: Value[]) => Value;

function plain(change: (text: string, ...args: string[]) => Value | undefined): Method {
  return (text, args) => fromTexts([text, ...args], change);
}

/** A test, which tells nothing of the text. Python passes several candidates as a tuple. */
function test(holds: (text: string, part: string) => boolean): Method {
  return (text, [part]) => {
    const whole = spelling(text), parts = (itemsOf(part) ?? [part]).map(spelling);
    return whole === undefined || parts.includes(undefined) ? UNKNOWN : parts.some((part) => holds(whole, part!));
  };
}

function strip(left: boolean, right: boolean): Method {
  return plain((text, chars = " \t\r\n") => {
    let start = 0, end = text.length;
    while (left && start < end && chars.includes(text[start])) start++;
    while (right && start < end && chars.includes(text[end - 1])) end--;
    return text.slice(start, end);
  });
}

/** Whether the pattern is found in the text. */
export function matches({ source, flags }: Pattern, subject: Value | undefined): Value {
  const text = spelling(subject);
  return text === undefined ? UNKNOWN : boundedRegex(source, flags, text)?.test(text) ?? UNKNOWN;
}

/** Replaces the first `most` occurrences of a string, or what a pattern matches. */
export function substitute(subject: Value, from: Value | undefined, to: Value | undefined, most: number): Value {
  const [text, pattern, put] = [spelling(subject), bare(from), spelling(to)];
  const isKnown = text !== undefined && put !== undefined;
  if (isKnown && typeof pattern === "string" && pattern) {
    const parts = text.split(pattern);
    if (parts.length * put.length < MAX_SIZE) {
      return derived([parts.slice(0, most + 1).join(put), ...parts.slice(most + 1)].join(pattern), subject, to);
    }
  } else if (isKnown && pattern instanceof Pattern && text.length * put.length < MAX_SIZE && !/\$[`']/.test(put)) {
    const regex = boundedRegex(pattern.source, pattern.flags, text);
    if (regex) return derived(text.replace(regex, put), subject, to);
  }
  const trace = traceOf([subject, to]);
  return new Traced(undefined, { ...trace, added: [...trace.added!, ...put ? [put] : []] });
}

/** The lines of a text, with their ends. */
export function linesWithEnds(text: Value): Value {
  return fromTexts([text], (whole) => whole ? whole.split(/(?<=\n)/) : []);
}

function split(text: Value, [separator, limit]: Value[]): Value {
  const by = bare(separator), most = bare(limit) ?? Infinity;
  const pieces = fromTexts([text], (whole) => {
    if (separator === undefined) return whole.split(/\s+/).filter(Boolean);
    if (by instanceof Pattern) {
      return boundedRegex(by.source, by.flags, whole) && whole.split(new RegExp(by.source, by.flags));
    }
    if (typeof by !== "string" || typeof most !== "number") return undefined;
    const parts = whole.split(by);
    return parts.length > most ? [...parts.slice(0, most), parts.slice(most).join(by)] : parts;
  });
  // The name of a setting tells nothing of its value.
  const name = by === "=" ? /^((?:export )?[A-Z_][A-Z\d_]* *)=/.exec(spelling(text) ?? "")?.[1] : undefined;
  return name && most !== 0 ? [name, ...itemsOf(pieces)?.slice(1) ?? [pieces]] : pieces;
}

function format(text: Value, args: Value[]): Value {
  const parts = spelling(text)?.split(/\{(\w*)\}/);
  if (!parts || parts.some((part) => /[{}]/.test(part))) return derived(undefined, text, args);
  const field = (name: string, index: number) =>
    positional(args)[name ? Number(name) : index] ?? option(args, name) ?? UNKNOWN;
  return concatenate(parts.map((part, index) => index % 2 ? field(part, index >> 1) : part));
}

/** Methods by name. */
export const TEXT_METHODS: Record<string, Method> = byName<Method>({
  "toString to_s encode decode text": (text) => text,
  "strip trim": strip(true, true),
  "lstrip trimStart": strip(true, false),
  "rstrip trimEnd chomp": strip(false, true),
  "lower toLowerCase downcase": plain((text) => text.toLowerCase()),
  "upper toUpperCase upcase": plain((text) => text.toUpperCase()),
  "startswith startsWith start_with?": test((text, part) => text.startsWith(part)),
  "endswith endsWith end_with?": test((text, part) => text.endsWith(part)),
  "includes include?": test((text, part) => text.includes(part)),
  removeprefix: plain((text, part) => text.startsWith(part) ? text.slice(part.length) : text),
  removesuffix: plain((text, part) => part && text.endsWith(part) ? text.slice(0, -part.length) : text),
  "find index indexOf": (text, args) =>
    bare(plain((whole, part, from = "0") => whole.indexOf(part, +from))(text, args)) ?? UNKNOWN,
  count: (text, args) => bare(plain((whole, part) => whole.split(part).length - 1)(text, args)) ?? UNKNOWN,
  "slice substring": plain((text, from, to = `${text.length}`) => text.slice(Number(from), Number(to))),
  "zfill padStart": plain((text, width, pad = "0") =>
    Number(width) < 100 ? text.padStart(Number(width), pad) : undefined
  ),
  splitlines: (text, [keeps]) =>
    keeps ? linesWithEnds(text) : fromTexts([text], (whole) => whole ? whole.replace(/\r?\n$/, "").split(/\r?\n/) : []),
  split,
  format,
  join: (separator, [list]) => {
    const items = itemsOf(list), text = spelling(separator);
    return items && text !== undefined ? concatenate(items, text) : derived(undefined, separator, list);
  },
  replace: (text, [from, to, most]) =>
    substitute(text, from, to, typeof most === "number" && most >= 0 ? most : Infinity),
  "replaceAll gsub": (text, [from, to]) => {
    const everywhere = from instanceof Pattern ? new Pattern(from.source, from.flags.replace(/g|$/, "g")) : from;
    return substitute(text, everywhere, to, Infinity);
  },
  "replaceFirst sub": (text, [from, to]) => substitute(text, from, to, 1),
  match: (text, [pattern]) =>
    pattern instanceof Pattern && matches(pattern, text) === false ? null : derived(undefined, text),
});
