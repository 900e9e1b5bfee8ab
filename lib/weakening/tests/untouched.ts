// Most of a changed file of tests is as it was, and parsing is what takes the time.
import type { TextChange } from "../finding.ts";
import { languageOf } from "../languages/registry.ts";
import { canonical, changedLines, type Line, usesName, without } from "../text.ts";
import { type Block, isValue, type Layout, namesIn, USES_VALUES } from "./blocks.ts";
import type { Side, Unit } from "./outline.ts";
import type { TestFile } from "./test_file.ts";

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

/** Blocks that changed, and go by the same name in both versions of a file. One of the versions may have none. */
export type Edit = Record<Side, Block[]>;

const TITLE = /\b(def|func|fn|function) (\(.*?\) )?\w+|^\s*(it|test|It|Deno\.test)\(\s*(["'`]).*?\4/;
/** Words without which added lines cannot weaken the lines that were there. */
const MAY_DISABLE =
  /skip|\bx(it|test|describe|fail)|only|todo|ignore|fail(s|ing|ure)\b|fixme|pending|exit|return|continue|break|\b(if|try|with|cfg|cfg_attr|should_panic|catch|catch_unwind|recover|setTimeout|build|__test__)\b|\/\*|"""|'''|^(want|exp|got|actual|result)\w*\s*=/i;
export const IMPORT = /^(import|from|use)\b.*[^({,]$/;

/** False if a change to a file leaves all that it had as strong as it was. */
export function mayWeaken(change: TextChange): boolean {
  const { path, oldPath, before, after } = change;
  if (before === undefined) return false;
  if (after === undefined || languageOf(oldPath)?.collected?.test(path) === false && path !== oldPath) return true;
  const isImport = ({ text }: Line) => IMPORT.test(text);
  const { removed, added } = changedLines(change);
  if (!removed.length && !added.length) return before !== after;
  return !removed.every(isImport) || added.some((line) => !isImport(line) && MAY_DISABLE.test(line.text)) ||
    changesFocus(change);
}

function changesFocus(change: TextChange): boolean {
  const { removed, added } = changedLines(change), mark = languageOf(change.path)?.onlyMark;
  return mark !== undefined && [...removed, ...added].some(({ text }) => mark.test(text));
}

const keyOf = ({ scope, text }: Block) => `${scope}\0${text}`;
const titleOf = (block: Block) =>
  block.from < 0 ? "" : (isValue(block) ? undefined : TITLE.exec(block.text)?.[0]) ?? /.*/.exec(block.text)![0];

/** How the parts of two versions of a file differ. */
export function editsBetween(old: TestFile | undefined, now: TestFile): Edit[] {
  const parts = { before: old?.parts ?? [], after: now.parts }, edits = new Map<string, Edit>();
  for (const [side, other] of [["before", "after"], ["after", "before"]] as const) {
    for (const block of without(parts[side], parts[other], keyOf)) {
      edits.getOrInsert(`${block.scope}\0${titleOf(block)}`, { before: [], after: [] })[side].push(block);
    }
  }
  return [...edits.values()];
}

/**
 * The parts of a file that must be compared: those that may be weaker, and those that use something which changed.
 * If the frame around them has changed, that is all of them.
 */
export function partsToCompare(change: TextChange, old: TestFile, now: TestFile, edits: Edit[]): Edit {
  const all = { before: old.parts, after: now.parts }, [was, is] = [old.layout, now.layout];
  if (change.path !== change.oldPath || changesFocus(change) || was.frame !== is.frame) return all;
  const changed = [...without(was.blocks, is.blocks, keyOf), ...without(is.blocks, was.blocks, keyOf)];
  const isAffected = affectedBy(changed, was, is);
  if (isAffected(is.frame)) return all;
  // What lost its name may be among the new ones.
  const gone = new Set(edits.flatMap(({ before, after }) => before.length > after.length ? before : []));
  const hasLostTest = gone.values().some(({ isTest }) => isTest);
  const isSuspect = ({ before, after }: Edit) => before.length > 0 || hasLostTest || gone.size > 0 && !after[0].isTest;
  // The neighbours of a test that lost its name tell its place.
  const tests = old.parts.filter(({ isTest }) => isTest);
  const neighbours = new Set(tests.filter((_, at) => gone.has(tests[at - 1]) || gone.has(tests[at + 1])));
  const suspects = edits.filter(isSuspect);
  const edited = new Set(edits.flatMap(({ before }) => before));
  const kept = old.parts.filter((block) => !edited.has(block) && (neighbours.has(block) || isAffected(block.text)));
  const keys = new Set([...kept, ...gone].map(keyOf));
  const on = (side: Side) => [
    ...suspects.flatMap((edit) => edit[side]),
    ...all[side].filter((block) => keys.size && keys.has(keyOf(block))),
  ];
  return { before: on("before"), after: on("after") };
}

/** Whether an old test stood in no group, and the new file has the same under another name. */
export function hasTwin({ line }: Unit, old: TestFile, now?: TestFile): boolean {
  const ungrouped = ({ parts }: TestFile) =>
    parts.filter(({ isTest, scope, text }) => isTest && !scope && /^\S/.test(text));
  const body = ungrouped(old).find(({ from, to }) => from < line && line <= to)?.text.replace(TITLE, "");
  return now?.path === old.path && body !== undefined &&
    ungrouped(now).some(({ text }) => text.replace(TITLE, "") === body);
}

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
