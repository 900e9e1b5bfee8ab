// Which way a setting is looser.
import { without } from "../text.ts";

export interface Loosening {
  /** Follows the setting's name in a sentence. */
  how: string;
  /** The value to point at in the file. */
  value?: string;
}

/** Takes a setting's values before and after. It has none where it is not set, and several where it is a list. */
export type Direction = (before: string[], after: string[]) => Loosening | undefined;

const numbersIn = (values: string[]) => values.map(parseFloat).filter(Number.isFinite);
const count = (values: string[], pattern: RegExp) => values.filter((value) => pattern.test(value)).length;
const shown = (values: string[]) => values.slice(0, 3).join(", ") + (values.length > 3 ? ", …" : "");

const TRUE = /^(true|1|yes|on)$/i;
const FALSE = /^(false|0|no|off)$/i;
/** What tools write, and no check should read. */
const GENERATED =
  /(^|\W)(node_modules|dist|build|coverage|target|vendor|\.?venv|\.(git|next|nuxt|tox|turbo|cache|wrangler|claude|gatekit)|__pycache__)(\W|$)/;

/** A number that must be reached. */
export const floor: Direction = (before, after) => {
  const [old, now] = [without(before, after), without(after, before)].map(numbersIn);
  if (!old.length) return;
  if (!after.length) return { how: `of ${old[0]} was removed` };
  const [was, is] = [Math.min(...old), Math.min(...now)];
  if (is < was) return { how: `was lowered from ${was} to ${is}`, value: String(is) };
};

/** A number that may not be passed. */
export const cap: Direction = (before, after) => {
  const [was, is] = [before, after].map((values) => Math.max(...numbersIn(values).map((n) => n < 0 ? Infinity : n)));
  if (!before.length) return;
  if (!after.length) return { how: `of ${was} was removed` };
  if (is > was) return { how: `was raised from ${was} to ${after.at(-1)}`, value: after.at(-1) };
};

/** A switch that is strict when on. Setting it off counts too, since another may have implied it. */
export const strict: Direction = (before, after) => {
  if (count(after, FALSE) > count(before, FALSE)) return { how: "was switched off", value: "false" };
  if (count(before, TRUE) && !count(after, TRUE)) return { how: "was removed" };
};

/** A switch that is strict when on, and on unless it is set. */
export const onByDefault: Direction = (before, after) => strict(before.filter((value) => !TRUE.test(value)), after);

/** A switch that is lax when on. */
export const lax: Direction = (before, after) => {
  if (count(after, TRUE) > count(before, TRUE)) return { how: "was switched on", value: "true" };
};

/** A list of what is left out. */
export const exclusions: Direction = (before, after) => {
  const added = [...new Set(after)].filter((item) => !before.includes(item) && !GENERATED.test(item));
  const dropped = before.filter((item) => !after.includes(item));
  // As many went as came, with the same last names: they moved.
  const lastName = (item: string) => item.replace(/[/*]+$/, "").split("/").at(-1);
  const fresh = without(added, dropped, lastName);
  if (fresh.length) return { how: `now has ${shown(fresh)}`, value: fresh[0] };
};

/** A list of what is checked. */
export const selection: Direction = (before, after) => {
  const [lost, added] = [without(before, after), without(after, before)];
  const stem = (item: string) => item.replace(/^\.\/|[/*]*\*.*$/g, "");
  const isCovered = (item: string) =>
    after.some((other) => /^all$/i.test(other) || added.includes(other) && stem(item).startsWith(stem(other)));
  const missing = lost.filter((item) => !after.includes(item) && !isCovered(item));
  const narrower = added.filter((item) => missing.some((old) => stem(item).startsWith(stem(old))));
  if (narrower.length) return { how: `was narrowed from ${shown(missing)} to ${shown(narrower)}`, value: narrower[0] };
  if (missing.length > added.length) return { how: `no longer has ${shown(missing)}` };
};

/** A list of what is checked, where no list means everything. */
export const scope: Direction = (before, after) => {
  if (!after.length) return;
  if (before.length) return selection(before, after);
  // Naming the usual folders is how a project starts. Naming single files leaves the others out.
  if (after.every((item) => /^[^*]*\w\.\w+$/.test(item))) {
    return { how: `now has only ${shown(after)}`, value: after[0] };
  }
};

const LEVELS = [
  /^(off|0|allow|none|false|ignore)$/,
  /^(warn(ing)?|1|info(rmation)?)$/,
  /^(error|2|deny|forbid|true|on)$/,
];

/** The severity of a rule. */
export const level: Direction = (before, after) => {
  const rank = (value: string) => LEVELS.findIndex((pattern) => pattern.test(value));
  const [old, now] = [before, after].map((values) => values.filter((value) => rank(value) >= 0));
  const [lost, added] = [without(old, now, rank), without(now, old, rank)];
  // A rule that comes with its exceptions is new.
  if (!old.length && now.some((value) => rank(value) > 0)) return;
  const lower = added.find((value) => rank(value) === 0 && !lost.length || lost.some((was) => rank(was) > rank(value)));
  if (lower) return { how: lost.length ? `went from ${lost[0]} to ${lower}` : `was set to ${lower}`, value: lower };
  if (!after.length && lost.some((value) => rank(value) === 2)) return { how: "was removed" };
};

/** One of some modes, which are given from the loosest to the strictest. */
export function modes(...names: string[]): Direction {
  return ([was], [is]) => {
    const isLooser = names.includes(is) &&
      (was === undefined ? is === names[0] : names.indexOf(is) < names.indexOf(was));
    if (isLooser) return { how: was ? `went from ${was} to ${is}` : `was set to ${is}`, value: is };
  };
}
