// Pairs the assertions that a test lost with those that it gained, and tells what is left without an equal.
import { languageOf } from "../languages/registry.ts";
import { canonical, changedLines, type Line, once, quoted, similarity, valuesIn, without, wordsOf } from "../text.ts";
import { STRENGTH } from "./claims.ts";
import { isAsStrong, isLooser, isOnePart, isSizeOf, isWithinText, newObstacle } from "./looser.ts";
import { type Assertion, type Difference, startOf, type Unit } from "./outline.ts";
import type { Surroundings } from "./surroundings.ts";

/** Assertions mostly keep their order, so a successor is among the first that fit. */
const MAX_CANDIDATES = 50;

const EXPECTS_FAILURE =
  /^#\[should_panic|(?<!\.not)\.toThrow|^(pytest\.raises|self\.assertRaises|assert\.throws|(assert|require)\.Panics)/;

const claimOf = once(({ strength, subject, expected, slack }: Assertion) =>
  `${strength} ${subject} ${expected} ${slack?.amount}`.replace(/[()]/g, "")
);
const wordsIn = once(({ code }: Assertion) => new Set(wordsOf(code)));
const keyOf = (one: Assertion) => `${claimOf(one)} ${one.guards.length} ${!one.exit} ${!one.swallowedBy}`;

export function compareAssertions(before: Unit, after: Unit, around: Surroundings): Difference[] {
  const [old, now] = [around.assertionsOf(before, "before"), around.assertionsOf(after, "after")];
  const lost = without(old, now, keyOf).filter(({ strength, exit }) => strength > STRENGTH.trivial && !exit);
  if (!lost.length) return [];
  if (nowOnlyFails(old, now) && around.failsAnew()) {
    return [{ kind: "expected", line: now[0].line, message: `it now expects a failure, by ${quoted(now[0].code)}` }];
  }
  const gained = without(now, old, keyOf).flatMap((one) => around.expand(one, after, "after"));
  const kept = now.filter((one) => !one.exit && !one.isSetup);
  // Where plain assertions take a helper's place, they must do all that it did.
  const isInlined = gained.length > 0 &&
    gained.every((one) => !one.isTentative && !around.helperFor(one, after, "after"));
  const owed = isInlined ? lost.flatMap((one) => around.expand(one, before, "before")) : lost;
  return new Comparison(before, after, around, gained, kept).explain(owed);
}

/** Whether a test of results has become one that passes only if its code throws. */
function nowOnlyFails(old: Assertion[], now: Assertion[]): boolean {
  const fails = ({ code }: Assertion) => EXPECTS_FAILURE.test(code);
  const isLive = ({ exit, swallowedBy, guards }: Assertion) => !exit && !swallowedBy && !guards.length;
  return now.length > 0 && now.every((one) => fails(one) && isLive(one)) && !old.some(fails);
}

class Comparison {
  #found: Difference[] = [];
  #free: Set<Assertion>;
  #removedLines: Line[];
  #addedLines: Line[];

  constructor(
    private before: Unit,
    private after: Unit,
    private around: Surroundings,
    private gained: Assertion[],
    private kept: Assertion[],
  ) {
    this.#free = new Set(gained);
    const { removed, added } = changedLines({ before: before.code, after: after.code });
    this.#removedLines = removed;
    this.#addedLines = added;
  }

  /** Tries the closest matches first, so that an assertion is not taken for another's successor. */
  explain(lost: Assertion[]): Difference[] {
    // A call that only may assert must not take the successor of a plain assertion.
    const rank = ({ isTentative, strength }: Assertion) => strength - (isTentative ? 0.5 : 0);
    let rest = lost.toSorted((a, b) => rank(b) - rank(a));
    rest = this.#pair(rest, (was, is) => claimOf(was) === claimOf(is));
    rest = this.#pair(rest, (was, is) => was.subject === is.subject && isAsStrong(was, is));
    rest = rest.filter((was) => !this.around.hasMoved(was));
    rest = this.#pair(
      rest,
      (was, is) => was.expected !== "" && is.expected.includes(was.expected) && isAsStrong(was, is),
    );
    rest = this.#pair(rest, isAsStrong);
    rest = rest.filter((was) => !this.#isExcused(was));
    rest = this.#pair(rest, (was, is) => !is.isSetup && this.#looksAtSame(was, is));
    if (rest.length && this.#isRewritten(rest)) {
      this.#report("expected", this.after.line, `${quoted(rest[0].code)} gave way to other assertions`);
      return this.#found;
    }
    rest = this.#pair(rest, (_, is) => !is.isSetup);
    for (const code of new Set(rest.map(({ code }) => code))) {
      const start = canonical(startOf(code));
      const isComment = canonical(this.after.text.replace(/^\s*(\/\/|#)/gm, "")).includes(start) &&
        !canonical(this.after.code).includes(start);
      this.#report("test", this.after.line, `${quoted(code)} was ${isComment ? "commented out" : "removed"}`);
    }
    return this.#found;
  }

  #report(kind: Difference["kind"], line: number, message: string) {
    this.#found.push({ kind, line, message });
  }

  /** Pairs each lost assertion with the most alike of the free ones that fit, and returns the rest. */
  #pair(assertions: Assertion[], fits: (was: Assertion, is: Assertion) => boolean): Assertion[] {
    return assertions.filter((was) => {
      const likeness = (is: Assertion) => similarity(wordsIn(was), wordsIn(is));
      const fitting = this.#free.values().filter((is) => fits(was, is)).take(MAX_CANDIDATES).toArray();
      if (fitting.length) this.#judge(was, fitting.reduce((best, is) => likeness(is) > likeness(best) ? is : best));
      return !fitting.length;
    });
  }

  #judge(was: Assertion, is: Assertion) {
    this.#free.delete(is);
    const { before, after, around } = this;
    // A table that grew may well choose by its rows what to assert.
    const obstacle = newObstacle(was, after.cases.length > before.cases.length ? { ...is, guards: was.guards } : is);
    const change = canonical(was.code) === canonical(is.code)
      ? undefined
      : `${quoted(was.code)} became ${quoted(is.code)}`;
    const [old, now] = [was, is].map(({ expected }) => valuesIn(expected));
    const isNarrowed = isLooser(was, is) || isOnePart(was, is) && !around.areAdded(old);
    if (obstacle && !was.isSetup) this.#report("test", is.line, `${quoted(is.code)} ${obstacle}`);
    else if (is.strength === STRENGTH.trivial) {
      this.#report("test", is.line, change ? `${change}, which cannot fail` : `${quoted(is.code)} can no longer fail`);
    } else if (!isAsStrong(was, is) || isNarrowed && !around.isGone(was.expected)) {
      this.#report("test", is.line, change ? `${change}, which accepts more` : `${quoted(is.code)} now accepts more`);
    } else if (!was.isSetup && was.strength === is.strength && !isWithinText(was, is)) {
      const isOtherValue = old.length > 0 && now.length > 0 && old.join() !== now.join() &&
        (was.subject === is.subject || !around.areAdded(old));
      const isOtherError = was.slack?.sort === "choices" && was.subject === is.subject && was.expected !== is.expected;
      if (!isOtherValue && !isOtherError) return;
      this.#report(
        "expected",
        is.line,
        change ?? `${quoted(is.code)} expects ${quoted(is.expected)}, not ${quoted(was.expected)}`,
      );
    }
  }

  #isExcused(was: Assertion): boolean {
    const { around, gained, kept } = this;
    const isOrphan = sourcesOf(was, this.#removedLines).some((text) => around.isGone(text));
    if (isOrphan || around.isGone(was.code) || !this.before.isTest && !was.subject) return true;
    if (was.isSetup) {
      // The compiler minds an unwrapping that goes while its call stays, and a helper may find its value in another way.
      const isUnwrapping = /\.(unwrap|expect)\(/.test(was.code) &&
        (!this.before.isTest || this.after.code.includes(wordsOf(was.subject).at(-2) ?? was.code));
      return (kept.length > 0 || isUnwrapping || this.#wentWithCall(was)) && !this.#ignoresFailure(was);
    }
    const isImplied = was.strength === STRENGTH.exists && was.subject !== "" &&
      kept.some((is) => is.strength > was.strength && is.subject.startsWith(was.subject));
    // Several assertions became one, over a table or a whole value.
    const values = valuesIn(was.expected || was.subject);
    const isMerged = gained.some((is) => isAsStrong(was, is)) &&
      (values.length ? around.areAdded(values) : gained.some((is) => is.strength > was.strength));
    const isPinned = was.strength < STRENGTH.exact &&
      gained.some((is) => is.strength === STRENGTH.exact && is.subject === was.subject);
    return isImplied || isMerged || isPinned || gained.some((is) => isWithinText(was, is) || isSizeOf(was, is));
  }

  /** Whether a Go helper makes fewer calls that can fail, and still checks the error of each. */
  #wentWithCall({ subject }: Assertion): boolean {
    const { before, after } = this;
    if (before.isTest || subject !== "err") return false;
    const [old, now] = [before, after].map(({ code }) =>
      Array.from(code.matchAll(/\berr :?= (?:\w+\.)*(\w+\()/g), ([, call]) => call)
    );
    // What is called on `t` fails the test by itself.
    const unchecked = ({ code }: Unit, checked: string[], call: string) =>
      code.replace(/\bt\.\w+/g, "").split(call).length - checked.filter((other) => other === call).length;
    const checks = after.assertions.filter((one) => one.subject === subject && !one.exit);
    return now.length < old.length && checks.length >= now.length &&
      old.every((call) => unchecked(after, now, call) <= unchecked(before, old, call));
  }

  /** Whether a step that had to succeed is still taken, and may now fail unnoticed. */
  #ignoresFailure({ subject }: Assertion): boolean {
    const { discard } = languageOf(this.after.path)!;
    const discards = ({ text }: Line) => discard.test(text);
    const callsIn = (lines: Line[]) => lines.flatMap(({ text }) => text.match(/\w+(?=\()/g) ?? []);
    const checked = callsIn(this.#removedLines.filter((line) => !discards(line)));
    const discarded = this.#addedLines.filter(discards);
    if (discarded.some((line) => callsIn([line]).every((name) => checked.includes(name)))) return true;
    // The error is still assigned, and no longer looked at.
    return /^err\w*$/.test(subject) && !this.#removedLines.some(({ text }) => /[^!=]=[^=]/.test(text));
  }

  #looksAtSame(was: Assertion, is: Assertion): boolean {
    return this.#lookedAt(was).some((word) => this.#looksAt(is).has(word));
  }

  #lookedAt = once((was: Assertion) => [
    ...wordsOf(was.subject),
    ...sourcesOf(was, this.#removedLines).flatMap((text) => text.match(/\w+(?=\()/g) ?? []),
  ]);

  #looksAt = once((is: Assertion) => new Set([is.subject, ...sourcesOf(is, this.#addedLines)].flatMap(wordsOf)));

  /** A test that now looks at other things, and asserts as much of them, was written anew for new behaviour. */
  #isRewritten(lost: Assertion[]): boolean {
    const live = [...this.#free].filter(({ isSetup, exit, swallowedBy }) => !isSetup && !exit && !swallowedBy);
    const total = (all: Assertion[]) => all.reduce((sum, { strength }) => sum + strength, 0);
    return total(live) >= total(lost) && live.some(({ strength }) => strength > STRENGTH.exists);
  }
}

/** Those of `lines` that assign what an assertion looks at. */
function sourcesOf({ subject }: Assertion, lines: Line[]): string[] {
  const [name] = wordsOf(subject);
  return lines.map(({ text }) => text).filter((text) =>
    text.includes("=") && wordsOf(text.split("=")[0]).includes(name)
  );
}
