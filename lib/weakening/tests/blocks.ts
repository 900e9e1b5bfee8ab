// The parts of a file of tests, told by brackets and indentation, which costs a small share of parsing.
import type { Language } from "../languages/language.ts";

/** Lines `from` up to `to`, which hold a test with its decorators, or a statement that has no tests in it. */
export interface Block {
  isTest: boolean;
  from: number;
  to: number;
  text: string;
  /** The lines that open the classes, loops, conditions and marked groups around it. */
  scope: string;
}

export interface Layout {
  blocks: Block[];
  /** The code in no block, which may bear on every test. All that is in doubt is left here. */
  frame: string;
}

/** A line without its comments, and with its texts emptied. */
interface Row {
  at: number;
  code: string;
  indent: number;
  /** How many brackets are open before it, and after it. */
  depth: number;
  depthAfter: number;
}

const TEST =
  /^\s*(func Test|(async )?def test|#\[(\w+::)?test\b|(it|test|It|Deno\.test)(\.(?!describe|before|after|use|extend|step)\w+)*\([^]*?(=>|\bfunc(tion)?\b))/m;
const DECORATOR = /^(@|#\[)/;
/** The end of a line after which a statement starts. */
const BOUNDARY = /(^[})]+;?|\);|(\)|=>|^(pub )?mod \w+)\s*\{|^(class|if|else|for|with|try)\b.*:)$/;
/** A statement that can keep the tests around it from running. */
const SWITCH =
  /skip|\bexit\b|\bpending\(|\.(todo|fixme|fail)\(|pytestmark|__test__|^(return|continue|break|else)\b|^#!\[/i;
/** A line that opens or closes a plain group. */
const PLAIN = /^(describe\("", (async )?\(\) => \{|(Describe|Context|When)\("", func\(\) \{|class \w+:|\}\);?)$/;
/** Stands for a line inside a text. */
const IN_TEXT = "\0";

/** A file whose brackets do not close is all frame. */
export function layoutOf(text: string, language: Language): Layout {
  const lines = text.split("\n"), rows = rowsIn(text, language), blocks: Block[] = [];
  if (rows.at(-1)?.depthAfter) return { blocks, frame: text };
  const frame = [language.fileSkip?.exec(text)?.[0]];
  const encloses = (head: Row, row: Row) => head.depth < row.depth || language.isIndented && head.indent < row.indent;
  let heads: Row[] = [], mayStart = true;
  for (let next = 0; next < rows.length;) {
    const row = rows[next], own: Row[] = mayStart ? statementAt(rows, next) : [];
    heads = heads.filter((head) => encloses(head, row));
    const kind = own.length > 0 && kindOf(own);
    if (kind) {
      const [from, to] = [row.at, own.at(-1)!.at + 1], scope = heads.map(({ at }) => lines[at]).join("\n");
      blocks.push({ isTest: kind === "test", from, to, text: lines.slice(from, to).join("\n"), scope });
      next += own.length;
      continue;
    }
    if (!PLAIN.test(row.code)) frame.push(lines[row.at]);
    if (!PLAIN.test(row.code) || row.code.startsWith("class")) heads.push(row);
    mayStart = BOUNDARY.test(row.code) || own.length === 1;
    next++;
  }
  return { blocks, frame: frame.join("\n") };
}

function rowsIn(text: string, { opaque }: Language): Row[] {
  const masked = text.replace(opaque, (found) => {
    const breaks = found.includes("\n") ? found.split("\n").length - 1 : 0;
    return /^(\/[/*]|#)/.test(found) ? "\n".repeat(breaks) : `""${`\n${IN_TEXT}`.repeat(breaks)}`;
  });
  const rows: Row[] = [];
  let depthAfter = 0, at = 0;
  for (const line of masked.split("\n")) {
    const code = line.trim(), depth = depthAfter;
    for (let index = 0; index < code.length; index++) {
      const char = code[index];
      if (char === "(" || char === "[" || char === "{") depthAfter++;
      else if (char === ")" || char === "]" || char === "}") depthAfter--;
    }
    if (code) {
      rows.push({ at, code, indent: code[0] === IN_TEXT ? Infinity : line.indexOf(code[0]), depth, depthAfter });
    }
    at++;
  }
  return rows;
}

/** The rows of the statement that starts at `from`. There are none if it shares a row with another. */
function statementAt(rows: Row[], from: number): Row[] {
  const { indent, depth } = rows[from];
  let isDecorator = false;
  for (let at = from; at < rows.length; at++) {
    const row = rows[at];
    if (row.depth === depth && row.indent === indent) isDecorator = DECORATOR.test(row.code);
    if (row.depthAfter > depth) continue;
    if (row.depthAfter < depth || /^[^{]*;./.test(row.code)) break;
    if (!isDecorator && !(rows[at + 1]?.indent > indent)) return rows.slice(from, at + 1);
  }
  return [];
}

/** Undefined for a statement that belongs to the frame, such as a group of tests. */
function kindOf(rows: Row[]): "test" | "other" | undefined {
  const code = rows.map(({ code }) => code).join("\n"), test = TEST.exec(code);
  if (!test) return SWITCH.test(code) || rows[0].code.startsWith("}") ? undefined : "other";
  const head = rows.findIndex((row) => row.depth === rows[0].depth && !DECORATOR.test(row.code));
  return code.slice(0, test.index).split("\n").length - 1 <= head ? "test" : undefined;
}
