// Two assertions side by side.
import { canonical, quoted, valuesIn, without, wordsOf } from "../text.ts";
import { STRENGTH } from "./claims.ts";
import type { Assertion, Obstacles } from "./outline.ts";
import { isRespelt } from "./respellings.ts";

/** An expected text that is cut to this share has not just been respelt. */
const MUCH_SHORTER = 0.75;
/** What makes different values compare as equal. */
const BLURRING =
  /\b(to_?(ascii_)?(lower|upper)(_?case)?|lower|upper|casefold|EqualFold|eq_ignore_ascii_case|round|floor|trunc|toFixed|abs|sorted|set|slice|substring|keys|replace(All)?|unwrap_or)\(|\bmap_or\(true|\[\d*(:|\.\.)\d+\]/gi;
/** The end of a test for a type that every error, or every object, has. */
const ANY_TYPE = /instance_?(of)?\b.*[ (,]((Base)?Exception|Error|[oO]bject)\)*;?$/is;

/** How something can fail the test less than before, as the end of a sentence. */
export function newObstacle(old: Obstacles, now: Obstacles): string | undefined {
  if (old.exit) return;
  if (now.exit) return `is never reached, since ${quoted(now.exit)} comes first`;
  if (now.swallowedBy && !old.swallowedBy) return `can no longer fail the test, because of ${quoted(now.swallowedBy)}`;
  if (now.guards.length <= old.guards.length) return;
  return `now runs only if ${quoted(without(now.guards, old.guards, canonical)[0])}`;
}

/** Whether `is` is an assertion of as strong a sort as `was`. */
export function isAsStrong(was: Assertion, is: Assertion): boolean {
  if (is.isSetup && !was.isSetup) return false;
  if (is.strength >= was.strength || isRespelt(was, is)) return true;
  const isBoolean = is.subject === was.subject && is.strength === STRENGTH.truthy &&
    /^(true|false)$/i.test(is.expected);
  // `expect(reply.status).toBe(200)` as `expect(reply).toMatchObject({ status: 200 })`.
  const isField = is.strength === STRENGTH.partial && was.subject.startsWith(`${is.subject}.`) &&
    is.expected.includes(`:${was.expected}`);
  const isEmpty = is.subject === was.subject && /^(\[\]|\{\}|\(\))$/.test(was.expected) && /\bnot\b/.test(is.code);
  return isBoolean || isField || isEmpty && is.strength === STRENGTH.truthy;
}

/** For two assertions of one sort: a wider tolerance or bound, a blurred value, or less of the expected part. */
export function isLooser(was: Assertion, is: Assertion): boolean {
  if (/instance/i.test(was.code) && ANY_TYPE.test(is.code) && !ANY_TYPE.test(was.code)) return true;
  if (was.subject === is.subject) {
    const losesType = /instance|typeof/i.test(was.code) && is.strength === STRENGTH.truthy && !is.expected;
    const gainsChoices = /^(true|false)$/i.test(was.expected) && is.slack?.sort === "choices";
    if (losesType || gainsChoices) return true;
  }
  if (is.strength > was.strength) return false;
  const blurs = ({ code }: Assertion) => code.match(BLURRING)?.length ?? 0;
  const isSameValue = is.expected.toLowerCase().includes(was.expected.toLowerCase()) ||
    is.subject.includes(was.subject);
  if (isSameValue && blurs(is) > blurs(was)) return true;
  // `settings.get("mode", "fast") == "fast"` holds when there is no such setting.
  const fallsBack = ({ subject, expected }: Assertion) =>
    subject.includes(".get(") && subject.endsWith(`,${expected})`);
  if (fallsBack(is) && !fallsBack(was)) return true;
  const sort = is.slack?.sort;
  if (was.subject !== is.subject && sort !== "tolerance") return false;
  if (was.slack && is.slack && was.slack.sort === sort && was.slack.amount !== is.slack.amount) {
    return is.slack.amount > was.slack.amount;
  }
  if (sort === "or") return was.slack?.sort !== "or";
  if (sort === "tolerance") return !was.slack && is.slack!.amount > 1e-6;
  const isPart = is.strength === STRENGTH.partial && !is.expected.startsWith("!") && sort !== "floor" && sort !== "cap";
  return isPart && isShortened(was.expected, is.expected);
}

function isShortened(before: string, after: string): boolean {
  const [old, now] = [before, after].map((expected) => expected.replace(/\w+=r?|^r|["/^$]/g, ""));
  if (/^\d+$/.test(old)) return false;
  // What is called on a list, such as `join`, is no part of it.
  const [had, has] = [old, now].map((text) => wordsOf(text.replace(/(?<=\])\.\w+\(.*\)$/, "")));
  if (/[{[]/.test(now)) return has.length < had.length && !without(has, had).length;
  return now.length <= old.length * MUCH_SHORTER && old.includes(now);
}

/** Whether `is` expects only some of the values of `was`, of a part of its subject. */
export function isOnePart(was: Assertion, is: Assertion): boolean {
  const [old, now] = [was, is].map(({ expected }) => valuesIn(expected));
  return was.strength === STRENGTH.exact && was.subject !== is.subject && /[.[]/.test(is.subject) &&
    now.length > 0 && now.length < old.length && !without(now, old).length;
}

/** Whether both look for a text in one subject, and whatever has the text of `is` has that of `was`. */
export function isWithinText(was: Assertion, is: Assertion): boolean {
  const [part, whole] = [was, is].map(({ strength, expected, slack }) =>
    strength === STRENGTH.partial && !slack ? /^"(.+)"$/s.exec(expected)?.[1] : undefined
  );
  return was.subject === is.subject && !newObstacle(was, is) && Boolean(part && whole?.includes(part));
}

/** Whether `was` gives the size of something that `is` compares with a list that is written out. */
export function isSizeOf(was: Assertion, is: Assertion): boolean {
  const [, inner, outer] = /^len\((.+)\)$|^(.+)\.(?:length|len\(\))$/.exec(was.subject) ?? [];
  const sides = [is.subject, is.expected];
  return is.strength === STRENGTH.exact && !newObstacle(was, is) && sides.includes(inner ?? outer) &&
    sides.some((side) => /^(vec!|&)?\[.*[\]}]$/.test(side));
}
