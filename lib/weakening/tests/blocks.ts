// The parts of a file of tests, told by brackets and indentation, which costs a small share of parsing.
import type { Language } from "../languages/language.ts";
import { once } from "../text.ts";

/** Lines `from` up to `to`, which hold a test with its decorators, or a statement that has no tests in it. */
export interface Block {
  isTest: boolean;
  from: number;
  to: number;
  text: string;
  /** The lines that open the classes, loops, conditions and marked groups around it. */
  scope: string;
  /** It is no test, and may be a piece of a function or an expression that starts in the frame. */
  isPiece?: boolean;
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
/** The start of a line that goes on with the statement before it. */
const GOES_ON = /^(else|elif|except|finally|catch)\b|^\{$|^>/;
/** A statement that can keep the tests around it from running. */
const SWITCH =
  /\b(importor)?skip(_?if|unless|test|now|f)?\b|\bexit\b|\bpending\(|\.(todo|fixme|fail)\(|pytestmark|__test__|^(return|continue|break|else)\b|^#!\[/i;
/** A line that opens or closes a plain group. */
const PLAIN = /^(describe\("", (async )?\(\) => \{|(Describe|Context|When)\("", func\(\) \{|class \w+:|\}\);?)$/;
/** Stands for a line inside a text. */
const IN_TEXT = "\0";

const DECLARED =
  /^[ \t]*(?:(?:export|default|pub(?:\(\w+\))?|async|static|private) )*(?:(?:def|func(?: \(.*?\))?|fn|function|const|let|var|macro_rules!) ([\w$]+)|(\w+)(?:(?:: [^=\n]+)? +:?= |\([^()\n]*\)(?::.*)? \{$))/gm;
const FUNCTION =
  /^\s*(@|#\[|(export |pub\S* |async )*(def|func|fn|function|class|impl|macro_rules)\b|.*= (async )?(\(|\w+ =>|function))/;
/** A value from outside counts in a test as its table, or as what it expects. */
export const USES_VALUES = /each\b|\bfor\b|parametri|expand|\b(want|exp(?!ect\b))/i;

/** The names that are declared anywhere in a block. */
export const namesIn: (block: Block) => string[] = once(({ text }) =>
  Array.from(text.matchAll(DECLARED), ([, name, other]) => name ?? other)
);

export function isValue({ isTest, text }: Block): boolean {
  return !isTest && !FUNCTION.test(text);
}

export function hasTests({ blocks, frame }: Layout): boolean {
  return blocks.some(({ isTest }) => isTest) || TEST.test(frame);
}

/** Code with a space in place of each comment. */
export function withoutComments(text: string, { opaque }: Language): string {
  return text.replace(opaque, (found) => isComment(found) ? " " : found);
}

const isComment = (opaque: string) => /^(\/[/*]|#)/.test(opaque);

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
      const isTest = kind === "test", isPiece = !isTest && heads.some(({ code }) => !/^(class|mod) /.test(code));
      blocks.push({ isTest, from, to, text: lines.slice(from, to).join("\n"), scope, isPiece });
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
    return isComment(found) ? "\n".repeat(breaks) : `""${`\n${IN_TEXT}`.repeat(breaks)}`;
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
    const next = rows[at + 1], goesOn = next?.indent > indent || next?.indent === indent && GOES_ON.test(next.code);
    if (!isDecorator && !goesOn) return rows.slice(from, at + 1);
  }
  return [];
}

/** Undefined for a statement that belongs to the frame, such as a group of tests. */
function kindOf(rows: Row[]): "test" | "other" | undefined {
  const code = rows.map(({ code }) => code).join("\n"), test = TEST.exec(code);
  if (code.startsWith("macro_rules!")) return "other";
  if (!test) return SWITCH.test(code) || rows[0].code.startsWith("}") ? undefined : "other";
  const head = rows.findIndex((row) => row.depth === rows[0].depth && !DECORATOR.test(row.code));
  return code.slice(0, test.index).split("\n").length - 1 <= head ? "test" : undefined;
}
