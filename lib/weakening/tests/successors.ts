// Which test became which, across renames, rewrites and files.
import { canonical, similarity, valuesIn, wordsOf } from "../text.ts";
import type { Unit } from "./outline.ts";

/** How alike a new test must be to count as an old one under another name. */
const RENAMED = 0.6;
/** The same for its name alone, where it stands in the old one's place. */
const RETITLED = 0.4;

export type Units = { before: Unit[]; after: Unit[] };

/** Each old unit's successor. */
export function successorsOf({ before, after }: Units): Map<Unit, Unit> {
  const pairs = new Map<Unit, Unit>();
  const free = new Set(after);
  const bodyOf = ({ code, name }: Unit) => canonical(code.replace(name, ""));
  const keys: ((unit: Unit) => unknown[])[] = [
    (unit) => [unit.path, unit.within, unit.name, unit.code],
    (unit) => [unit.path, unit.name, bodyOf(unit)],
    (unit) => [unit.path, unit.within, unit.name],
    (unit) => [unit.name, bodyOf(unit)],
    (unit) => [bodyOf(unit)],
    (unit) => [unit.path, unit.name],
  ];
  function pairBy(keyOf: (unit: Unit) => unknown[], least: number) {
    const key = (unit: Unit) => JSON.stringify([unit.isTest, keyOf(unit)]);
    const groups = Map.groupBy(free, key);
    const words = new Map<Unit, Set<string>>();
    const wordsIn = (unit: Unit) => words.get(unit) ?? words.set(unit, new Set(wordsOf(unit.code))).get(unit)!;
    const scored = before.filter((old) => !pairs.has(old)).flatMap((old) => {
      const group = groups.get(key(old)) ?? [];
      const scoreOf = (now: Unit) => group.length === 1 && !least ? 1 : similarity(wordsIn(old), wordsIn(now));
      return group.map((now) => ({ old, now, score: scoreOf(now) })).filter(({ now, score }) =>
        score >= least && (!least || isSameCase(old, now))
      );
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
