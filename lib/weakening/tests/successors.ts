// Which test became which, across renames, rewrites and files.
import { canonical, counterOf, once, shareOf, similarity, valuesIn, wordsOf } from "../text.ts";
import type { Unit, Units } from "./outline.ts";

/** How alike a new test must be to count as an old one under another name. */
export const RENAMED = 0.6;
/** The same for its name alone, where it stands in the old one's place. */
const RETITLED = 0.4;

const bodyOf = once(({ code, name }: Unit) => canonical(code.replace(name, "")));
export const wordsIn: (unit: Unit) => Set<string> = once(({ code }) => new Set(wordsOf(code)));

/** Each old unit's successor. */
export function successorsOf({ before, after }: Units): Map<Unit, Unit> {
  const pairs = new Map<Unit, Unit>();
  const free = new Set(after);
  const keys: ((unit: Unit) => unknown[])[] = [
    (unit) => [unit.path, unit.within, unit.name, unit.code],
    (unit) => [unit.path, unit.name, bodyOf(unit)],
    (unit) => [unit.path, unit.within, unit.name],
    (unit) => [unit.name, bodyOf(unit)],
    (unit) => [bodyOf(unit)],
    (unit) => [unit.path, unit.name],
  ];
  function pairBy(keyOf: (unit: Unit) => unknown[], least: number) {
    const key = (unit: Unit) => [unit.isTest, ...keyOf(unit)].join("\0");
    const unpaired = before.filter((old) => !pairs.has(old)), groups = Map.groupBy(unpaired.length ? free : [], key);
    const scorerFor = once(similaritiesTo);
    const scored = unpaired.flatMap((old) => {
      const group = groups.get(key(old)) ?? [];
      if (group.length < 2 && !least) return group.map((now) => ({ old, now, score: 1 }));
      return scorerFor(group)(old, least).filter(({ now }) => !least || isSameCase(old, now));
    });
    for (const { old, now } of scored.sort((a, b) => b.score - a.score)) {
      if (!pairs.has(old) && free.delete(now)) pairs.set(old, now);
    }
  }
  for (const keyOf of keys) pairBy(keyOf, 0);
  pairBy((unit) => [unit.name], RENAMED / 2);
  pairBy((unit) => [unit.path], RENAMED);
  pairBy(() => [], RENAMED);
  // A test that was rewritten and renamed still stands where it stood, and its name says much the same.
  for (const old of before.filter((unit) => unit.isTest && !pairs.has(unit))) {
    const rewritten = inPlaceOf(old, { before, after }, pairs).filter((now) => free.has(now))
      .find((now) => similarity(nameWords(old), nameWords(now)) >= RETITLED);
    if (rewritten && free.delete(rewritten)) pairs.set(old, rewritten);
  }
  return pairs;
}

/** Scores an old unit against many at once, by who has each of its words. Gives those that reach `least`. */
function similaritiesTo(group: Unit[]): (old: Unit, least: number) => { old: Unit; now: Unit; score: number }[] {
  const sets = group.map(wordsIn), count = counterOf(sets);
  return (old, least) => {
    const words = wordsIn(old), shared = count(words), scored = [];
    for (let at = 0; at < group.length; at++) {
      const score = shareOf(shared[at], words.size, sets[at].size);
      if (score >= least) scored.push({ old, now: group[at], score });
    }
    return scored;
  };
}

/** Tests of one function all look alike. A renamed one keeps most of its values, or much of its name. */
function isSameCase(old: Unit, now: Unit): boolean {
  if (!old.isTest || similarity(nameWords(old), nameWords(now)) >= RETITLED) return true;
  const [before, after] = [old, now].map(({ code, name, cases }) =>
    valuesIn(canonical(code.replace(name, "") + cases.join()))
  );
  const values = [...new Set(before)].filter((value) => value !== '""');
  return values.filter((value) => after.includes(value)).length >= values.length * RENAMED;
}

function nameWords({ name }: Unit): Set<string> {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.filter((word) => !/^(test|should|it|an?|the)$/.test(word)));
}

/** The new tests between the nearest neighbours of an old one that kept their names. */
export function inPlaceOf(old: Unit, units: Units, pairs: Map<Unit, Unit>): Unit[] {
  const [before, after] = [units.before, units.after].map((all) =>
    all.filter(({ path, isTest }) => isTest && path === old.path)
  );
  const places = new Map(after.map((unit, at) => [unit, at]));
  const positions = before.map((unit) => pairs.get(unit)?.name === unit.name ? places.get(pairs.get(unit)!) ?? -1 : -1);
  const at = before.indexOf(old);
  const from = positions.slice(0, at).findLast((position) => position >= 0) ?? -1;
  const names = new Set(before.map(({ name }) => name));
  return after.slice(from + 1, positions.slice(at).find((position) => position >= 0)).filter(({ name }) =>
    !names.has(name)
  );
}
