import type { Deadline } from "../base/errors.ts";
import { flagsOf, mayMatch } from "./needles.ts";
import type { Pattern } from "./rule.ts";

/** One place where a pattern matches. */
export interface Match {
  pattern: Pattern;
  /** The matched text, or the part of it in a group named `found`. */
  text: string;
  /** Where it starts. */
  index: number;
  /** The text around it: its line, less what belongs to another match on that line. */
  item: string;
}

// Even a safe expression takes quadratic time when it is tried at every position, so it sees one window at a time.
const STRIDE = 2048;
const OVERLAP = 1024;
const LEAD = 64;
/** The most of a line, on each side of a match, that is looked at for an exception. */
const REACH = 500;

/** Every match of each pattern that no exception spares. `^` and `$` match at each line. */
export function* findMatches(
  patterns: readonly Pattern[],
  text: string,
  deadline: Deadline,
  except: readonly Pattern[] = [],
): Generator<Match> {
  for (const pattern of patterns) {
    if (!mayMatch(pattern, text)) continue;
    const regions = pattern.within ? search(pattern.within, text, deadline) : [{ text, index: 0 }];
    const spans = regions.flatMap((region) =>
      search(pattern, region.text, deadline).map(({ text, index }) => ({ text, index: region.index + index }))
    );
    const exceptions = [...pattern.except ?? [], ...except];
    for (const [at, span] of spans.entries()) {
      deadline();
      const item = itemAround(text, spans, at);
      if (!firstMatch(exceptions, item, deadline)) yield { pattern, ...span, item };
    }
  }
}

/** The first match of the first pattern that has one. */
export function firstMatch(...args: Parameters<typeof findMatches>): Match | undefined {
  return findMatches(...args).next().value;
}

type Span = Pick<Match, "text" | "index">;

const compiled = new WeakMap<Pattern, RegExp>();

function search(pattern: Pattern, text: string, deadline: Deadline): Span[] {
  const expression = compiled.get(pattern) ?? new RegExp(pattern.pattern, flagsOf(pattern));
  compiled.set(pattern, expression);
  const spans: Span[] = [];
  for (let start = 0; start < text.length;) {
    deadline();
    const offset = Math.max(0, start - LEAD), end = start + STRIDE;
    const window = text.slice(offset, end + OVERLAP);
    expression.lastIndex = start - offset;
    start = end;
    if (text.length > STRIDE && !mayMatch({ ...pattern, within: undefined }, window)) continue;
    for (let found; (found = expression.exec(window)) && offset + found.index < end;) {
      const part = found.groups?.found ?? found[0];
      spans.push({ text: part, index: offset + found.index + found[0].lastIndexOf(part) });
      if (!found[0]) expression.lastIndex++;
      start = Math.max(start, offset + expression.lastIndex);
    }
  }
  return spans;
}

/** Two matches on one line are judged apart: each has the start of the line, and the text up to the next match. */
function itemAround(text: string, spans: Span[], at: number): string {
  const { index, text: matched } = spans[at];
  const lead = text.slice(Math.max(0, index - REACH), index);
  const lineStart = index - lead.length + lead.lastIndexOf("\n") + 1;
  let first = at;
  while (spans[first - 1]?.index >= lineStart) first--;
  const end = index + matched.length;
  const rest = text.slice(end, Math.min(end + REACH, spans[at + 1]?.index ?? Infinity));
  return text.slice(lineStart, spans[first].index) + matched + (matched.endsWith("\n") ? "" : rest.split("\n", 1)[0]);
}
