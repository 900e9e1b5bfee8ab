import { checkLimit } from "../limits.ts";

const SEQUENCE = /^(?:(-?\d+)\.\.(-?\d+)|([a-zA-Z])\.\.([a-zA-Z]))(?:\.\.(-?\d+))?$/;

/** Brace expansion, which bash does on a word's source text before anything else. */
export function expandBraces(source: string, depth = 0): string[] {
  checkLimit("nesting", depth);
  let words = [""], done = 0;
  for (const { open, close, commas } of groupsIn(source)) {
    if (open < done) continue;
    const bounds = [open, ...commas, close];
    const choices = commas.length
      ? bounds.slice(1).flatMap((end, at) => expandBraces(source.slice(bounds[at] + 1, end), depth + 1))
      : sequence(source.slice(open + 1, close));
    if (!choices) continue;
    checkLimit("words", words.length * choices.length);
    checkLimit("text", words.length * choices.length * (words[0].length + open - done));
    const between = source.slice(done, open);
    words = words.flatMap((word) => choices.map((choice) => word + between + choice));
    done = close + 1;
  }
  return words.map((word) => word + source.slice(done));
}

/** The pairs of braces outside quotes and substitutions, by where they open. */
function groupsIn(source: string): { open: number; close: number; commas: number[] }[] {
  const groups: ReturnType<typeof groupsIn> = [], opened: typeof groups = [], closers: string[] = [];
  for (let at = 0; at < source.length; at++) {
    const char = source[at], closer = closers.at(-1);
    if (char === closer) closers.pop();
    else if (closer === "'") continue;
    else if (char === "\\") at++;
    else if (char === "$" && "{(".includes(source[at + 1] ?? " ")) closers.push(source[++at] === "{" ? "}" : ")");
    else if (char === "(" && closer === ")") closers.push(")");
    else if (char === '"' || char === "`" || (char === "'" && closer !== '"')) closers.push(char);
    else if (closer) continue;
    else if (char === "{") opened.push({ open: at, close: at, commas: [] });
    else if (char === ",") opened.at(-1)?.commas.push(at);
    else if (char === "}" && opened.length) groups.push({ ...opened.pop()!, close: at });
  }
  return groups.sort((a, b) => a.open - b.open);
}

function sequence(text: string): string[] | undefined {
  const match = SEQUENCE.exec(text);
  if (!match) return undefined;
  const [, from, to, fromLetter, toLetter, by] = match;
  const [first, last] = fromLetter ? [fromLetter.charCodeAt(0), toLetter.charCodeAt(0)] : [Number(from), Number(to)];
  const step = (Math.abs(Number(by)) || 1) * (last < first ? -1 : 1), length = Math.floor((last - first) / step) + 1;
  checkLimit("words", length);
  const width = !fromLetter && [from, to].some((end) => /^-?0\d/.test(end)) ? Math.max(from.length, to.length) : 0;
  return Array.from({ length }, (_, at) => {
    const value = first + at * step;
    if (fromLetter) return String.fromCharCode(value);
    return value < 0 ? `-${String(-value).padStart(width - 1, "0")}` : String(value).padStart(width, "0");
  });
}
