// Matches the tests from before a change with those after it, across files, and compares each pair.
import type { Deadline } from "../../base/errors.ts";
import { basename } from "../../base/path.ts";
import { counted } from "../../base/words.ts";
import type { TextChange, Weakening } from "../finding.ts";
import { holdsTests, languageOf } from "../languages/registry.ts";
import { canonical, quoted, valuesIn } from "../text.ts";
import { ChangedTests } from "./changed_tests.ts";
import { STRENGTH } from "./claims.ts";
import { compareUnits } from "./compare.ts";
import type { Difference, Unit } from "./outline.ts";
import { inPlaceOf, successorsOf } from "./successors.ts";
import { Surroundings } from "./surroundings.ts";
import { hasTwin, isOnlyLaidOut } from "./untouched.ts";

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
  return compareAll(await ChangedTests.read(tests, deadline), sources);
}

function compareAll(tests: ChangedTests, sources: TextChange[]): TestComparison {
  const { units, changes } = tests, around = new Surroundings(tests, sources);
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
  const deleted = new Set(changes.filter(({ after }) => after === undefined).map(({ path }) => path));
  const stems = new Set(sources.filter(({ after }) => after === undefined).map(({ path }) => stemOf(path)));
  const bodies = new Set(units.after.filter(({ isTest }) => isTest).map(({ code }) => canonical(code)));
  const missing = units.before.filter((old) =>
    old.isTest && !pairs.has(old) && !(deleted.has(old.path) && stems.has(stemOf(old.path))) &&
    !bodies.has(canonical(old.code)) && !isAccountedFor(old, around) &&
    !hasTwin(old, tests.fileOf(old, "before")!, tests.fileOf(old, "after"))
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
