// What the rest of a change says about one test: where an assertion went, and whether its subject still exists.
import type { TextChange } from "../finding.ts";
import { canonical, changedLines, COMMENT, once, usesName, without, wordsOf } from "../text.ts";
import type { ChangedTests } from "./changed_tests.ts";
import { STRENGTH } from "./claims.ts";
import { type Assertion, identityOf, plainly, type Side, startOf, type Unit, type Units } from "./outline.ts";

const HELPER_DEPTH = 3;
/** A text of this length is still the same one inside a longer text or a pattern. */
const LONG_TEXT = 12;
const FAILURE = /^(throw|raise|panic|assert!)\W|[{:)] (throw|raise) /;
const DEFINITION =
  /\b(?:def|class|function\*?|fn|func(?: \([^)]*\))?|type|struct|enum|trait|interface|mod|export (?:const|let|var)|pub (?:const|static))\s+([\w$]+)/g;

export class Surroundings {
  #removedNames?: Map<string, TextChange>;
  #isLeft = new Map<string, boolean>();
  #added?: string;
  #isAdded = new Map<string, boolean>();
  #hasMoved = new Map<string, boolean>();
  #hasNewAssertion?: boolean;

  /** `sources` are the changes to code that is no test. */
  constructor(private tests: ChangedTests, private sources: TextChange[]) {}

  helperFor({ helper }: Assertion, caller: Unit, side: Side): Unit | undefined {
    return helper ? this.tests.helperFor(helper, caller, side) : undefined;
  }

  /** A unit's assertions. A call of a helper is one, as strong as the strongest in the helper. */
  assertionsOf(unit: Unit, side: Side, depth = 0): Assertion[] {
    return unit.assertions.flatMap((one) => {
      const helper = this.helperFor(one, unit, side);
      if (!helper || depth >= HELPER_DEPTH) return one.isTentative && !one.isSetup ? [] : [one];
      // A helper that was there before is compared by itself, so its callers are not blamed for it.
      const judged = side === "after" && this.tests.fileOf(helper, "before")?.helpers(helper.name)[0];
      const inner = this.assertionsOf(judged || helper, judged ? "before" : side, depth + 1)
        .filter(({ exit, swallowedBy }) => !exit && !swallowedBy);
      const claims = inner.filter(({ isSetup }) => !isSetup);
      if (!claims.length) {
        return one.isTentative
          ? []
          : [{ ...one, isSetup: inner.length > 0, strength: inner.length ? one.strength : 0 }];
      }
      return [{ ...one, isSetup: false, strength: Math.max(...claims.map(({ strength }) => strength)) }];
    });
  }

  /** The assertions that a call of a helper stands for. */
  expand(call: Assertion, caller: Unit, side: Side, depth = 0): Assertion[] {
    const helper = depth < HELPER_DEPTH ? this.helperFor(call, caller, side) : undefined;
    if (!helper) return [call.isTentative ? { ...call, isSetup: false } : call];
    const inner = this.assertionsOf(helper, side).flatMap((one) => this.expand(one, helper, side, depth + 1));
    if (side === "before") {
      return inner.length ? inner.map((one) => ({ ...one, guards: [...call.guards, ...one.guards] })) : [call];
    }
    const { code, line, guards, exit, swallowedBy } = call;
    return [call, ...inner.slice(1).map((one) => ({ ...one, code, line, guards, exit, swallowedBy }))];
  }

  /** Whether there still is a helper of that name. */
  remains({ name }: Unit): boolean {
    return this.tests.hasHelper(name);
  }

  /** Whether the same assertion is new in another test or helper. */
  hasMoved(assertion: Assertion): boolean {
    const isIn = (units: Units) => arrivalsIn(units).get(codeOf(assertion))?.some(this.#runs) ?? false;
    return this.#hasMoved.getOrInsertComputed(
      codeOf(assertion),
      () => this.tests.unitsWith(startOf(assertion.code)).some(isIn),
    );
  }

  /** Whether the change adds an assertion or a table's row that runs. */
  hasNewAssertion(): boolean {
    const rows = (units: Unit[]) => units.flatMap(({ cases }) => cases);
    return this.#hasNewAssertion ??= this.tests.unitsWith("").some((units) =>
      arrivalsIn(units).values().some((holders) => holders.some(this.#runs)) ||
      without(rows(units.after), rows(units.before)).length > 0
    );
  }

  #runs = once((unit: Unit) =>
    unit.skips.every(({ isConditional }) => isConditional) && (unit.isTest || this.#isCalled(unit))
  );

  #isCalled(helper: Unit): boolean {
    const mentions = (unit: Unit) => unit !== helper && usesName(unit.code, helper.name);
    return /^(before|after|setUp|tearDown)/.test(helper.name) ||
      this.tests.unitsWith(helper.name).some(({ after }) => after.some(mentions));
  }

  /** Whether all these pieces of canonical code are on lines that the change adds to tests. */
  areAdded(values: string[]): boolean {
    this.#added ??= canonical(
      this.tests.changes.flatMap((change) => changedLines(change).added).map(({ text }) => text)
        .filter((text) => !COMMENT.test(text)).join("\u0000"),
    );
    const search = (value: string) =>
      this.#added!.includes(value.length > LONG_TEXT ? value.replaceAll('"', "") : value);
    return values.every((value) => this.#isAdded.getOrInsertComputed(value, search));
  }

  /** Whether the source has more places that throw or panic than it had. */
  failsAnew(): boolean {
    const count = (side: "added" | "removed") =>
      this.sources.flatMap((change) => changedLines(change)[side])
        .filter(({ text }) => FAILURE.test(text)).length;
    return count("added") > count("removed");
  }

  /** Whether code uses a name that the change takes out of the project's source. */
  isGone(code: string): boolean {
    const removed = this.#removedNames ??= this.#findRemovedNames();
    // A name that is left is mostly left in the file that lost a line with it.
    const isInSource = (name: string) =>
      [removed.get(name)!, ...this.sources].some(({ after = "" }) => usesName(after, name));
    return removed.size > 0 &&
      wordsOf(code).some((word) => removed.has(word) && !this.#isLeft.getOrInsertComputed(word, isInSource));
  }

  /** The names on lines that the source lost, each with a file that lost one. */
  #findRemovedNames(): Map<string, TextChange> {
    const testCode = new Set(
      this.tests.units.before.flatMap(({ code }) => code.split("\n").map((line) => line.trim())),
    );
    const defined = new Set<string>(), words = new Map<string, TextChange>();
    for (const change of this.sources) {
      for (const { text } of changedLines(change).removed) {
        if (COMMENT.test(text) || testCode.has(text)) continue;
        for (const [, name] of text.matchAll(DEFINITION)) defined.add(name);
        for (const word of wordsOf(text)) words.set(word, change);
      }
    }
    // An ordinary word may have left the source by chance, so it counts only if the source defined it.
    return new Map([...words].filter(([word]) => defined.has(word) || /^\D.*[A-Z_]./.test(word)));
  }
}

const codeOf = once(({ code }: Assertion) => plainly(code));

/** The units in which each assertion is new. */
const arrivalsIn = once(({ before, after }: Units) => {
  const earlier = Map.groupBy(before, identityOf), arrived = new Map<string, Unit[]>();
  for (const unit of after) {
    const old = earlier.get(identityOf(unit))?.flatMap(({ assertions }) => assertions) ?? [];
    const live = without(unit.assertions, old, codeOf)
      .filter(({ exit, swallowedBy, strength }) => !exit && !swallowedBy && strength > STRENGTH.trivial);
    for (const one of live) arrived.getOrInsert(codeOf(one), []).push(unit);
  }
  return arrived;
});
