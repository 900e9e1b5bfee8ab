// One test before and after: whether it still runs, what it asserts, and on which cases.
import { counted } from "../../base/words.ts";
import { canonical, quoted, valuesIn, without } from "../text.ts";
import { compareAssertions } from "./compare_assertions.ts";
import { NO_ROWS } from "./declarations.ts";
import { newObstacle } from "./looser.ts";
import type { Difference, Mark, Unit } from "./outline.ts";
import type { Surroundings } from "./surroundings.ts";

const weaker = (line: number, message: string): Difference => ({ kind: "test", line, message });

/** How a test or helper is weaker than it was, and the values that it expects anew. */
export function compareUnits(before: Unit, after: Unit, around: Surroundings): Difference[] {
  const asserts = after.isTest || after.assertions.some(({ isTentative }) => !isTentative);
  const skip = asserts ? newSkip(before, after) : undefined;
  if (skip) return [skip];
  return [...compareAssertions(before, after, around), ...compareCases(before, after, around)];
}

function newSkip(before: Unit, after: Unit): Difference | undefined {
  const weight = (marks: Mark[]) => marks.some((mark) => !mark.isConditional) ? Infinity : marks.length;
  const hasNewCases = after.cases.length > before.cases.length;
  const skips = after.skips.filter(({ isConditional, code }) =>
    !(hasNewCases && isConditional && /^\w[\w.]*$/.test(code))
  );
  // A conditional skip may take the place of an early return.
  const guardsOf = ({ assertions }: Unit) => Math.min(...assertions.map(({ guards }) => guards.length));
  const spared = guardsOf(before) > guardsOf(after) ? 1 : 0;
  if (weight(skips) > weight(before.skips) + spared) {
    const [mark] = without(skips, before.skips, ({ code }) => canonical(code));
    return weaker(mark.line, `${quoted(mark.code)} ${mark.isConditional ? "can now switch" : "switches"} it off`);
  }
  const obstacle = newObstacle(before.obstacles, after.obstacles);
  return obstacle ? weaker(after.line, `it ${obstacle}`) : undefined;
}

function compareCases(before: Unit, after: Unit, around: Surroundings): Difference[] {
  const [old, now] = [without(before.cases, after.cases), without(after.cases, before.cases)];
  const [lost, gained] = [without(old, now, canonical), without(now, old, canonical)];
  // A table that is no longer written out has moved, and cannot be counted.
  if (!after.cases.length && /\b(for|each|forEach|parametrize)\b/.test(after.code)) return [];
  if (gained.includes(NO_ROWS) && before.cases.length) {
    return [weaker(after.line, "it no longer runs all the cases of its table")];
  }
  const missing = lost.filter((row) => {
    if (row === NO_ROWS) return false;
    const values = valuesIn(canonical(row));
    return !(values.length ? around.areAdded(values) : around.areAdded([canonical(row)])) && !around.isGone(row);
  });
  if (!missing.length) return [];
  if (lost.length > gained.length) {
    const count = Math.min(missing.length, lost.length - gained.length);
    const example = gained.length ? "" : `${count > 1 ? ", such as" : ":"} ${quoted(missing[0])}`;
    return [weaker(after.line, `its table lost ${counted(count, "case")}${example}`)];
  }
  const row = gained[lost.indexOf(missing[0])];
  return [{ kind: "expected", line: after.line, message: `the case ${quoted(missing[0])} became ${quoted(row)}` }];
}
