// Most of a changed file of tests is as it was, and parsing is what takes the time.
import type { TextChange } from "../finding.ts";
import { canonical, changedLines, type Line } from "../text.ts";

/** Lines `from` up to `to`, which hold one test with its decorators. */
interface Block {
  from: number;
  to: number;
  text: string;
}

const START = /^\s*(@|#\[|func Test|(async )?def test|(it|test|Deno\.test)[.(])/;
/** An empty line, a comment or the start of a group. */
const BEFORE_START = /^\s*($|\/\/|# |(describe\b|mod |class ).*[{:]$)/;
/** Lines between tests that bear on none of them. */
const HARMLESS = /^(import|from|use)\b|^\s*($|\/\/ (?!\+build)|# |describe\(|\}\);?$)/;
const TEST = /^\s*(func Test|(async )?def test|#\[(\w+::)?test\b|(it|test|Deno\.test)[.(])/m;
/** What opens or closes a comment or a text that can span several tests. */
const SPANNING = /\/\*|\*\/|"""|'''|`|r#"|"#/g;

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

const indentOf = (line: string) => line.search(/\S/);
const isClosed = (text: string) => (text.match(SPANNING)?.length ?? 0) % 2 === 0;

/** The tests that are set apart by empty lines and indentation, as formatters leave them. */
function blocksIn(lines: string[], isPython: boolean): Block[] {
  const blocks: Block[] = [];
  for (let from = 1; from < lines.length; from++) {
    if (!START.test(lines[from]) || !BEFORE_START.test(lines[from - 1])) continue;
    const indent = indentOf(lines[from]);
    let to = from + 1;
    for (let next = to; next < lines.length; next++) {
      const depth = indentOf(lines[next]);
      if (depth < 0) continue;
      if (depth < indent || depth === indent && next > to) break;
      to = next + 1;
    }
    const text = lines.slice(from, to).join("\n");
    const isWhole = isPython || indentOf(lines[to - 1]) === indent && /^\s*\}\)?;?$/.test(lines[to - 1]);
    if (!isWhole || !TEST.test(text) || !isClosed(text)) continue;
    blocks.push({ from, to, text });
    from = to;
  }
  return blocks;
}

/**
 * Two versions of a file, with empty lines in place of the tests that both have. Those beside a changed one stay, since
 * they tell its place. If anything but tests has changed, it may bear on every test, and all stay.
 */
export function withoutUntouched(change: TextChange): TextChange {
  const { path, oldPath, before, after } = change;
  if (path !== oldPath || !before || !after) return change;
  const isPython = path.endsWith(".py");
  const sides = [before, after].map((text) => {
    const lines = text.split("\n"), blocks = blocksIn(lines, isPython), rest = [...lines];
    for (const { from, to } of blocks) rest.fill("", from, to);
    return { lines, blocks, rest: rest.filter((line) => !HARMLESS.test(line)).join("\n") };
  });
  const changed = Object.values(changedLines(change)).flat();
  if (sides[0].rest !== sides[1].rest || changed.some(({ text }) => /^\/\*|\*\/$/.test(text))) return change;
  const [old, now] = sides.map(({ blocks }) => Map.groupBy(blocks, ({ text }) => text));
  const isSame = (block?: Block) => !block || old.get(block.text)?.length === now.get(block.text)?.length;
  const needed = new Set(
    sides.flatMap(({ blocks }) => blocks.filter((block, at) => ![blocks[at - 1], block, blocks[at + 1]].every(isSame)))
      .map(({ text }) => text),
  );
  for (const { lines, blocks } of sides) {
    for (const { from, to } of blocks.filter(({ text }) => !needed.has(text))) {
      // A class needs a body.
      const filler = isPython ? `${" ".repeat(indentOf(lines[from]))}pass` : "";
      lines.fill("", from, to)[from] = filler;
    }
  }
  return { ...change, before: sides[0].lines.join("\n"), after: sides[1].lines.join("\n") };
}
