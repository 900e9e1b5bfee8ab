import { fromLines, linesOf } from "../stream.ts";
import { unescapeText } from "./format.ts";
import { compileRegex } from "./regex.ts";

/**
 * What a program of the form `condition { print items }` prints, where the condition is one pattern or comparison and
 * the items are fields and strings. Undefined for any other program.
 */
export function runAwk(tokens: string[], text: string, separator = " "): string | undefined {
  const words = tokens.filter((token) => token !== ";" && token !== "\n"), open = words.indexOf("{");
  const joined = (part: string[]) =>
    part.flatMap((word, at) => word === "$" ? [] : [part[at - 1] === "$" ? `$${word}` : word]);
  const condition = joined(open < 0 ? words : words.slice(0, open)),
    items = joined(open < 0 ? [] : words.slice(open + 2, -1));
  if (separator.length > 1 || (open >= 0 && (words[open + 1] !== "print" || words.at(-1) !== "}"))) return undefined;
  const regexes = new Map(
    condition.filter((word) => word[0] === "/").map((word) => [word, compileRegex(word.slice(1, -1), "extended")]),
  );
  const output: string[] = [];
  for (const [at, line] of linesOf(text).entries()) {
    const fields = [line, ...separator === " " ? line.match(/\S+/g) ?? [] : line.split(separator)];
    const valueOf = (word = ""): string | undefined => {
      if (word[0] === '"') return unescapeText(word.slice(1, -1));
      if (word[0] === "$") return /^\$(\d+|NF)$/.test(word) ? fields[Number(valueOf(word.slice(1)))] ?? "" : undefined;
      if (word === "NR" || word === "NF") return String(word === "NR" ? at + 1 : fields.length - 1);
      return /^\d+$/.test(word) ? word : undefined;
    };
    const matches = (word: string, text = line) => regexes.get(word) && !!regexes.get(word)!.find(text);
    const selected = holds(condition, valueOf, matches);
    const values = items.length ? items.map((item) => item === "," ? " " : valueOf(item)) : [line];
    if (selected === undefined || values.includes(undefined)) return undefined;
    if (selected) output.push(values.join(""));
  }
  return fromLines(output);
}

/** The lines on which any rule of a program could run, whatever the rule does. Undefined when that cannot be told. */
export function linesReached(tokens: string[], text: string, separator?: string): string | undefined {
  if (tokens.some((token) => /^(?:getline|RS|FS|IGNORECASE|function)$/.test(token))) return undefined;
  const conditions: string[][] = [[]];
  let depth = 0, reached = "";
  for (const [at, token] of tokens.entries()) {
    // The last line is still at hand in END.
    if (token === "END" && tokens.slice(at).some((word) => word === "$")) return undefined;
    if (token === "{" && !depth && !conditions.at(-1)!.length) return undefined;
    depth += Number(token === "{") - Number(token === "}");
    if (depth) continue;
    if (/^(?:[;}\n]|\|\|)$/.test(token)) conditions.push([]);
    else conditions.at(-1)!.push(token);
  }
  for (const condition of conditions.filter(([first]) => first && first !== "BEGIN" && first !== "END")) {
    // What passes `a && b` passes `a`.
    const and = condition.indexOf("&&"), lines = runAwk(and < 0 ? condition : condition.slice(0, and), text, separator);
    if (lines === undefined) return undefined;
    reached += lines;
  }
  return reached;
}

function holds(
  [left, operator, right, ...rest]: string[],
  valueOf: (word: string) => string | undefined,
  matches: (pattern: string, text?: string) => boolean | undefined,
): boolean | undefined {
  if (!left || rest.length) return left ? undefined : true;
  if (left === "!" && !right) return matches(operator) === undefined ? undefined : !matches(operator);
  const [a, b] = [valueOf(left), valueOf(right)];
  if (!operator) return a === undefined ? matches(left) : a !== "" && a !== "0";
  if (operator === "~" && a !== undefined) return matches(right, a);
  if (a === undefined || b === undefined) return undefined;
  const order = /^\d+$/.test(a) && /^\d+$/.test(b) ? Number(a) - Number(b) : a < b ? -1 : Number(a > b);
  return {
    "==": order === 0,
    "!=": order !== 0,
    "<": order < 0,
    "<=": order <= 0,
    ">": order > 0,
    ">=": order >= 0,
  }[operator];
}
