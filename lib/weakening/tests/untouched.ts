// Most of a changed file of tests is as it was, and parsing is what takes the time.
import type { TextChange } from "../finding.ts";
import { languageOf } from "../languages/registry.ts";
import { canonical, changedLines, type Line, once, usesName, without } from "../text.ts";
import { type Block, type Layout, layoutOf } from "./blocks.ts";

/** Where the end of a line, or a semicolon, decides what runs. */
const TELLING_END = /(?<!:)\/\/.*|\b(return|continue|break)(?=[ \t]*[;\n}])|\)(?=\s*;\s*\{)/g;
/** The order of imported names, and a comma before a comment. */
const INCIDENTAL = /(?<=^import (type )?)\{[\w\s,$]*\}|,(?= +\/\/)/gm;
/** What a formatter may add or take out, and the same where a line may be part of a list of imported names. */
const LAYOUT = /[\s;\\,()]+/g, LAYOUT_AND_NAMES = /[\s;\\,()\w${}]+/g;
const IMPORTED = /^import\b|^[\w\s,$]*(\}\s*from\b|$)/;

/** Whether a formatter could have made a change, as it does to a whole project at once. In Python layout is meaning. */
export function isOnlyLaidOut(change: TextChange): boolean {
  const { path, oldPath, before, after } = change;
  if (path !== oldPath || path.endsWith(".py") || !before || !after) return false;
  // The changed lines alone show that most changes are more.
  const { removed, added } = changedLines(change);
  const layout = [...removed, ...added].some(({ text }) => IMPORTED.test(text)) ? LAYOUT_AND_NAMES : LAYOUT;
  const sizeOf = (lines: Line[]) => lines.map(({ text }) => text).join("").replace(layout, "").length;
  if (sizeOf(removed) !== sizeOf(added)) return false;
  const bare = (text: string) =>
    canonical(text.replace(INCIDENTAL, "").replace(TELLING_END, "$&\0")).replace(/\(([\w$]+)\)(?==>)/g, "$1");
  return bare(before) === bare(after);
}

const TITLE = /\b(def|func|fn) (\(.*?\) )?\w+|^\s*(it|test|It|Deno\.test)\(\s*(["'`]).*?\4/;
const DECLARED =
  /^\s*(?:export |pub |async |static )*(?:(?:def|func(?: \(.*?\))?|fn|function|const|let|var) ([\w$]+)|(\w+)(?:: [^=]+)? +:?= )/gm;
const FUNCTION =
  /^\s*(@|#\[|(export |pub |async )*(def|func|fn|function|class|impl)\b|.*= (async )?(\(|\w+ =>|function))/;
/** A value from outside counts in a test as its table, or as what it expects. */
const USES_VALUES = /each\b|\bfor\b|parametri|expand|\b(want|exp(?!ect\b))/i;

/**
 * A change to a file, with empty lines in place of the tests on which it has no bearing: those that both versions have
 * in the same scope, and that use nothing which changed. If the frame around the tests has changed, all stay.
 */
export function withoutUntouched(change: TextChange): TextChange {
  const { path, oldPath, before, after } = change;
  if (path !== oldPath || !before || !after) return change;
  const { removed, added } = changedLines(change), language = languageOf(path)!;
  if ([...removed, ...added].some(({ text }) => language.onlyMark?.test(text))) return change;
  const old = layoutOf(before, language), now = layoutOf(after, language);
  if (old.frame !== now.frame) return change;
  const changed = [...without(old.blocks, now.blocks, keyOf), ...without(now.blocks, old.blocks, keyOf)];
  const isAffected = affectedBy(changed, old, now);
  if (isAffected(now.frame)) return change;
  const tests = old.blocks.filter(({ isTest }) => isTest);
  const renamed = new Set(without(tests, now.blocks, ({ text }) => TITLE.exec(text)?.[0] ?? text));
  const needed = new Set([
    ...changed,
    // The neighbours of a test that lost its name tell its place.
    ...tests.filter(({ text }, at) => renamed.has(tests[at - 1]) || renamed.has(tests[at + 1]) || isAffected(text)),
    // One stays in any case, since a file with tests keeps its helpers to itself.
    ...tests.toSorted((a, b) => a.text.length - b.text.length).slice(0, 1),
  ].map(({ text }) => text));
  const emptied = (text: string, { blocks }: Layout) => {
    const lines = text.split("\n");
    for (const { from, to } of blocks.filter(({ isTest, text }) => isTest && !needed.has(text))) {
      const [indent] = /^\s*/.exec(lines[from])!;
      lines.fill("", from, to);
      if (!language.isIndented) continue;
      // A class needs a body, and Python's grammar gives up after some thousand empty lines. A text is one token.
      lines[from] = `${indent}"""`;
      lines[to - 1] += '"""';
    }
    return lines.join("\n");
  };
  return { ...change, before: emptied(before, old), after: emptied(after, now) };
}

/** Whether the test at a line of the old file stood in no group, and the new file has the same under another name. */
export function hasTwin(change: TextChange, line: number): boolean {
  const [old, now] = ungroupedTests(change);
  const body = old.find(({ from, to }) => from < line && line <= to)?.text.replace(TITLE, "");
  return now.some(({ text }) => text.replace(TITLE, "") === body);
}

const ungroupedTests = once(({ path, oldPath, before = "", after = "" }: TextChange) =>
  [before, after].map((text) =>
    path !== oldPath
      ? []
      : layoutOf(text, languageOf(path)!).blocks.filter(({ isTest, scope, text }) =>
        isTest && !scope && /^\S/.test(text)
      )
  )
);

const keyOf = ({ scope, text }: Block) => `${scope}\0${text}`;
const namesIn = once(({ text }: Block) => Array.from(text.matchAll(DECLARED), ([, name, other]) => name ?? other));
const isValue = ({ isTest, text }: Block) => !isTest && !FUNCTION.test(text);

/**
 * Tells whether code uses a value that changed or is made of one that did, or a helper that came or went. A helper that
 * stays is compared by itself.
 */
function affectedBy(changed: Block[], old: Layout, now: Layout): (code: string) => boolean {
  const [was, is] = [old, now].map(({ blocks }) =>
    blocks.filter(({ isTest }) => !isTest).flatMap((block) => isValue(block) ? [] : namesIn(block).slice(0, 1))
  );
  const helpers = [...without(was, is), ...without(is, was)];
  const values = new Set(changed.filter(isValue).flatMap(namesIn)), others = now.blocks.filter(isValue);
  for (const name of values) {
    for (const made of others.filter(({ text }) => usesName(text, name)).flatMap(namesIn)) values.add(made);
  }
  return (code) =>
    helpers.some((name) => usesName(code, name)) ||
    values.size > 0 && USES_VALUES.test(code) && values.values().some((name) => usesName(code, name));
}
