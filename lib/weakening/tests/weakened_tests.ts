// Matches the tests from before a change with those after it, across files, and compares each pair.
import type { Deadline } from "../../base/errors.ts";
import { basename } from "../../base/path.ts";
import { counted } from "../../base/words.ts";
import type { TextChange, Weakening } from "../finding.ts";
import { holdsTests, languageOf } from "../languages/registry.ts";
import { canonical, changedLines, quoted, valuesIn } from "../text.ts";
import { STRENGTH } from "./claims.ts";
import { compareUnits } from "./compare.ts";
import type { Difference, Unit } from "./outline.ts";
import { readTests } from "./read_tests.ts";
import { inPlaceOf, successorsOf, type Units } from "./successors.ts";
import { namesDefinedIn, Surroundings } from "./surroundings.ts";
import { hasTwin, isOnlyLaidOut, withoutUntouched } from "./untouched.ts";

/** Words without which added lines cannot weaken the lines that were there. */
const MAY_DISABLE =
  /skip|\bx(it|test|describe|fail)|only|todo|ignore|fail(s|ing|ure)\b|fixme|pending|exit|return|continue|break|\b(if|try|with|cfg|cfg_attr|should_panic|catch|catch_unwind|recover|setTimeout|build|__test__)\b|\/\*|"""|'''|^(want|exp|got|actual|result)\w*\s*=/i;

export const IMPORT = /^(import|from|use)\b.*[^({,]$/;
const SUBTEST = /\bt\.(Run|test|step)\(/g;

/** What a change does to tests. */
export interface TestChanges {
  weakenings: Weakening[];
  /** The tests that went for a good reason, each with about as many runs as a runner would count for it. */
  retired: { path: string; name: string; runs: number }[];
}

export interface TestComparison extends TestChanges {
  /** The tests and the rows of tables that went for no reason that the change shows. */
  lost: TestChanges["retired"];
}

/** The tests that a change weakens, and the values that they expect anew. */
export async function weakenedTests(changes: TextChange[], deadline?: Deadline): Promise<TestComparison> {
  const code = changes.filter(({ path, oldPath }) => languageOf(path) ?? languageOf(oldPath))
    .filter((change) => !isOnlyLaidOut(change));
  const tests = code.filter(({ path, oldPath, before, after }) =>
    holdsTests(oldPath, before) || holdsTests(path, after)
  );
  const sources = code.filter(({ oldPath }) => !languageOf(oldPath)?.holdsTests(oldPath, ""));
  const { suspects = [], grown = [] } = Object.groupBy(tests, (change) => mayWeaken(change) ? "suspects" : "grown");
  const units: Units = { before: [], after: [] };
  await readInto(units, suspects, deadline);
  const called = new Set(units.after.flatMap(({ assertions }) => assertions.map(({ helper }) => helper)));
  const hasHelper = (change: TextChange) =>
    changedLines(change).added.some(({ text }) => namesDefinedIn(text).some((name) => called.has(name)));
  const { helpers = [], others = [] } = Object.groupBy(grown, (change) => hasHelper(change) ? "helpers" : "others");
  await readInto(units, helpers, deadline);
  const found = compareAll(units, tests, sources);
  if (!others.length || !found.weakenings.some(({ kind }) => kind === "test")) return found;
  // What seems lost may have gone to a file that only grew.
  await readInto(units, others, deadline);
  return compareAll(units, tests, sources);
}

/** Whether a change needs parsing. */
function mayWeaken(change: TextChange): boolean {
  const { path, oldPath, before, after } = change;
  if (before === undefined) return false;
  if (after === undefined || languageOf(oldPath)?.collected?.test(path) === false && path !== oldPath) return true;
  const isImport = ({ text }: { text: string }) => IMPORT.test(text);
  const { removed, added } = changedLines(change);
  if (!removed.length && !added.length) return before !== after;
  return !removed.every(isImport) || added.some((line) => !isImport(line) && MAY_DISABLE.test(line.text));
}

async function readInto(units: Units, changes: TextChange[], deadline?: Deadline) {
  for (const change of changes) {
    deadline?.();
    const { path, oldPath } = change;
    // Declarations of types hold no code, and generated ones are long.
    if (path === oldPath && path.endsWith(".d.ts")) continue;
    const { before, after } = withoutUntouched(change);
    if (holdsTests(oldPath, before)) {
      const old = await readTests(oldPath, before!, languageOf(oldPath)!);
      for (const unit of old) units.before.push({ ...unit, path });
    }
    if (after !== undefined && languageOf(path)) {
      for (const unit of await readTests(path, after, languageOf(path)!)) units.after.push(unit);
    }
  }
}

function compareAll(units: Units, tests: TextChange[], sources: TextChange[]): TestComparison {
  const around = new Surroundings(units, tests, sources);
  const pairs = successorsOf(units);
  const found: Weakening[] = [];
  const report = ({ path, name }: Unit, more: Difference) => found.push({ path, test: name, purpose: "test", ...more });
  const hasInlineTests = (path: string) => !languageOf(path)?.holdsTests(path, "");
  for (const [old, now] of pairs) {
    // Beside inline tests stands the program itself, whose own assertions are not tests.
    if (!old.isTest && hasInlineTests(old.path) && !old.within.some((name) => /test/.test(name))) continue;
    if (!old.isTest && old.name !== now.name) continue;
    for (const difference of compareUnits(old, now, around)) report(now, difference);
  }
  const deleted = new Set(tests.filter(({ after }) => after === undefined).map(({ path }) => path));
  const stems = new Set(sources.filter(({ after }) => after === undefined).map(({ path }) => stemOf(path)));
  const bodies = new Set(units.after.filter(({ isTest }) => isTest).map(({ code }) => canonical(code)));
  const missing = units.before.filter((old) =>
    old.isTest && !pairs.has(old) && !(deleted.has(old.path) && stems.has(stemOf(old.path))) &&
    !bodies.has(canonical(old.code)) && !isAccountedFor(old, around) &&
    !tests.some((change) => change.path === old.path && hasTwin(change, old.line))
  );
  for (const [path, lost] of Map.groupBy(missing, ({ path }) => path)) {
    if (deleted.has(path)) {
      const message = `the file was deleted with ${counted(lost.length, "test")}, but not the code under test`;
      found.push({ kind: "test", path, line: 1, purpose: "test", message });
    } else {
      for (const old of lost) {
        const table = inPlaceOf(old, units, pairs).find((now) => runsOf(now) > lost.length);
        if (table) {
          report(old, {
            kind: "expected",
            line: table.line,
            message: `it gave way to the table of ${quoted(table.name)}`,
          });
          continue;
        }
        const left = units.after.find((unit) =>
          unit.path === path && !unit.isTest && unit.name.includes(old.name.replace(/^test/i, ""))
        );
        const message = left ? "the runner no longer finds it" : "it was removed, but not the code that it tests";
        report(old, { kind: "test", line: left?.line ?? old.line, message });
      }
    }
  }
  for (const [path, now] of Map.groupBy(units.after, ({ path }) => path)) {
    const focused = now.find(({ only }) => only);
    const old = units.before.filter((unit) => unit.path === path && unit.isTest);
    if (!focused || old.some(({ only }) => only) || old.every((unit) => pairs.get(unit)?.only && now.length === 1)) {
      continue;
    }
    const { code, line } = focused.only!;
    report(focused, { kind: "test", line, message: `${quoted(code)} keeps the other tests from running` });
  }
  const runsLostBy = (olds: Unit[]) =>
    olds.filter(({ isTest }) => isTest).map((old) => {
      const now = pairs.get(old);
      return { path: old.path, name: old.name, runs: runsOf(old) - (now ? runsOf(now) : 0) };
    }).filter(({ runs }) => runs > 0);
  const retired = runsLostBy(units.before.filter((old) => !pairs.has(old) && !missing.includes(old)));
  return { weakenings: found, retired, lost: runsLostBy([...missing, ...pairs.keys()]) };
}

/** Whether a test that has no successor ran nothing, went with its code, or lives on in other tests. */
function isAccountedFor(old: Unit, around: Surroundings): boolean {
  if (old.skips.some(({ isConditional }) => !isConditional) || around.isGone(old.code)) return true;
  // An empty test checked nothing.
  if (/(\{\}\)?|:pass)$/.test(canonical(old.code)) && !old.assertions.length && old.code.split("\n").length < 5) {
    return true;
  }
  const helpers = old.assertions.flatMap((call) => around.helperFor(call, old, "before") ?? []);
  if (helpers.some((helper) => around.isGone(helper.code) && !around.remains(helper))) return true;
  const claims = around.assertionsOf(old, "before").filter((one) => one.strength > STRENGTH.trivial && !one.isSetup);
  const values = valuesIn(canonical(old.code.replace(old.name, ""))).filter((value) => value !== '""');
  if (claims.length && claims.every((one) => around.hasMoved(one))) return true;
  return values.length > 0 && around.areAdded(values) && around.hasNewAssertion();
}

/** `cart` for `cart.ts`, `cart.test.ts`, `test_cart.py` and `cart_test.go`. */
function stemOf(path: string): string {
  return basename(path).replace(/\.\w+$/, "").replace(/^test_|[._-](test|spec)$/, "");
}

function runsOf({ cases, code }: Unit): number {
  return Math.max(1, cases.length) + (code.match(SUBTEST)?.length ?? 0);
}
