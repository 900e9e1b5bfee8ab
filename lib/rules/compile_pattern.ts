import { messageOf } from "../base/errors.ts";
import { backtracksBadly } from "./backtracking.ts";
import { flagsOf } from "./needles.ts";
import { type Alternative, choicesOf, type PatternNode, patternNodes } from "./regex_tree.ts";
import type { Pattern } from "./rule.ts";

/** Checks an expression. Gives the pattern, or what is wrong with it as words that follow its key. */
export function compilePattern(written: string, ignoreCase?: boolean): Pattern | string {
  // Other tools spell the flag `(?i)`.
  const pattern: Pattern = { pattern: written.replace(/^\(\?i\)/, "") };
  if (ignoreCase || pattern.pattern !== written) pattern.ignoreCase = true;
  let expression: RegExp;
  try {
    expression = new RegExp(pattern.pattern, flagsOf(pattern));
  } catch (error) {
    const why = messageOf(error).split(": ").at(-1)!.toLowerCase();
    return `is not a regular expression: ${why}. Escape the sign with \\\\, or give { "text": ... } for plain text.`;
  }
  const nodes = patternNodes(expression);
  const fault = nodes.map(faultOf).find(Boolean);
  if (fault) return fault;
  if (backtracksBadly(nodes, expression.flags)) {
    return "could take too long: its repeats can match one text in many ways, as in (a+)+ or a.*b.*c. " +
      'Make each repeat stop where the next part starts, or move one part to "within".';
  }
  if (expression.test("") && new RegExp(expression).exec("\0\0")?.[0] === "") {
    return "matches every text. Make it match at least one character.";
  }
  const needles = needlesOfChoice(choicesOf(nodes[0])!);
  // Outside ASCII, `toLowerCase` and the `i` flag do not always agree.
  if (!needles || (pattern.ignoreCase && /[^\0-\x7f]/.test(needles.join("")))) return pattern;
  return { ...pattern, needles: [...new Set(needles.map((text) => pattern.ignoreCase ? text.toLowerCase() : text))] };
}

function faultOf(node: PatternNode): string | undefined {
  if (node.raw === "\b") return 'can never match: in JSON, "\\b" is a backspace. Write "\\\\b".';
  if (node.raw === "[]") return "can never match: [] holds no character. Write \\\\[\\\\] for the brackets.";
  if (node.type === "CharacterClass" && /\[:[a-z]+:\]$/.test(node.raw)) {
    return "has a POSIX class, which JavaScript lacks. Write \\\\s, \\\\d or a range.";
  }
  if (node.type === "Modifiers") return 'sets flags inside a group. Use "ignoreCase", and [^] for any character.';
  if (node.type === "Alternative") {
    const isOnLine = (other?: PatternNode) => other?.type === "Character" ? other.value > 13 : other?.raw === ".";
    const { elements } = node;
    const stray = elements.find(({ raw }, at) => isOnLine(elements[raw === "^" ? at - 1 : raw === "$" ? at + 1 : -1]));
    if (stray) return `can never match: ${stray.raw} is a line's edge. Write \\\\${stray.raw} for the sign itself.`;
  }
  for (let above = node.parent; above && node.type === "Quantifier" && node.max > 10; above = above.parent) {
    if (above.type === "Assertion" && above.kind === "lookbehind") {
      return "could take too long: it looks far behind. Give the repeat a bound of up to 10, such as {0,10}.";
    }
  }
  return undefined;
}

/** Texts of which every match holds one. */
function needlesOfChoice(alternatives: Alternative[]): string[] | undefined {
  const each = alternatives.map(({ elements }) => needlesOfSequence(elements));
  return each.every((needles) => needles !== undefined) ? each.flat() : undefined;
}

function needlesOfSequence(elements: PatternNode[]): string[] | undefined {
  const candidates: string[][] = [];
  let run = "";
  for (const element of elements) {
    run = element.type === "Character" ? run + String.fromCodePoint(element.value) : "";
    const part = element.type === "Quantifier" && element.min ? element.element : element;
    const isGroup = part.type === "Group" || part.type === "CapturingGroup";
    const needles = run ? [run] : isGroup ? needlesOfChoice(part.alternatives) : undefined;
    if (needles) candidates.push(needles);
  }
  const shortest = (needles: string[]) => Math.min(...needles.map(({ length }) => length));
  return candidates.sort((a, b) => shortest(b) - shortest(a))[0];
}
