// The agent's own regular expressions must not hang the hook, and a running RegExp cannot be interrupted. So they are
// compiled to a small program whose search visits each instruction at each position at most once.
import { parseRegex, type RegexNode, type RegexSyntax } from "./regex_syntax.ts";

/** Past these, a pattern or a search counts as one that cannot be followed. */
const MOST_INSTRUCTIONS = 5_000, MOST_STATES = 50_000_000;

/** `groups[0]` is the whole match. */
export interface RegexMatch {
  start: number;
  end: number;
  groups: (string | undefined)[];
}

export interface Regex {
  /** The first match at or after `from`: null for none, undefined when the text is too long to search. */
  find(text: string, from?: number): RegexMatch | null | undefined;
  /** A quick test that is true wherever any part of a text could match. */
  mayMatch(text: string): boolean;
}

type Instruction =
  | { op: "char" | "assert"; test(text: string, at: number): boolean }
  | { op: "split"; first: number; second: number }
  | { op: "save"; slot: number };

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Undefined for a pattern that is invalid, or uses back-references or look-around. */
export function compileRegex(pattern: string, syntax: RegexSyntax, ignoreCase = false): Regex | undefined {
  const tree = pattern.length < MOST_INSTRUCTIONS ? parseRegex(pattern, syntax, ignoreCase) : undefined;
  const program: Instruction[] = [];
  if (!tree || !emit({ type: "group", index: 0, body: tree }, program)) return undefined;
  // A choice of plain texts cannot backtrack far.
  const flags = ignoreCase || pattern.startsWith("(?i)") ? "i" : "";
  const needed = new RegExp(neededTexts(tree).map(escapeRegex).join("|"), flags);
  return {
    find: (text, from = 0) => search(program, text, from, syntax !== "perl"),
    mayMatch: (text) => needed.test(text),
  };
}

/** Texts of which every match holds one. The empty text where nothing more can be said. */
function neededTexts(node: RegexNode): string[] {
  if (node.type === "group" || (node.type === "repeat" && node.min > 0)) return neededTexts(node.body);
  if (node.type === "either") return [...neededTexts(node.left), ...neededTexts(node.right)];
  if (node.type !== "sequence") return [""];
  const shortest = (texts: string[]) => Math.min(...texts.map(({ length }) => length));
  let best = [""], run = "";
  for (const item of node.items) {
    run = item.type === "char" && item.literal ? run + item.literal : "";
    const texts = run ? [run] : neededTexts(item);
    if (shortest(texts) > shortest(best)) best = texts;
  }
  return best;
}

function emit(node: RegexNode, program: Instruction[]): boolean {
  const split = () => {
    const instruction = { op: "split" as const, first: program.length + 1, second: program.length + 1 };
    program.push(instruction);
    return instruction;
  };
  if (program.length > MOST_INSTRUCTIONS) return false;
  switch (node.type) {
    case "char":
    case "assert":
      return program.push({ op: node.type, test: node.test }) > 0;
    case "sequence":
      return node.items.every((item) => emit(item, program));
    case "group":
      program.push({ op: "save", slot: node.index * 2 });
      return emit(node.body, program) && program.push({ op: "save", slot: node.index * 2 + 1 }) > 0;
    case "either": {
      const fork = split(), fits = emit(node.left, program), skip = split();
      fork.second = program.length;
      if (!fits || !emit(node.right, program)) return false;
      skip.first = skip.second = program.length;
      return true;
    }
    case "repeat": {
      const forks: ReturnType<typeof split>[] = [], endless = node.max === Infinity;
      for (let count = 0; count < (endless ? node.min + 1 : node.max); count++) {
        const start = program.length, fork = split();
        if (count >= node.min) forks.push(fork);
        if (!emit(node.body, program)) return false;
        if (endless && count === node.min) Object.assign(split(), { first: start, second: start });
      }
      for (const fork of forks) fork[node.lazy ? "first" : "second"] = program.length;
      return true;
    }
  }
}

/** POSIX takes the `longest` match at the first place where there is one; Perl takes the first that it finds. */
function search(program: Instruction[], text: string, from: number, longest: boolean): RegexMatch | null | undefined {
  const states = program.length * (text.length - from + 1);
  if (states > MOST_STATES) return undefined;
  const seen = new Uint8Array((states >> 3) + 1);
  for (let start = from; start <= text.length; start++) {
    const pending = [{ next: 0, at: start, saved: [] as number[] }];
    let best: number[] | undefined;
    while (pending.length && (longest || !best)) {
      let { next, at, saved } = pending.pop()!;
      for (; next < program.length; next++) {
        const state = (at - from) * program.length + next, instruction = program[next];
        if (seen[state >> 3] & 1 << (state & 7)) break;
        seen[state >> 3] |= 1 << (state & 7);
        if (instruction.op === "save") (saved = [...saved])[instruction.slot] = at;
        else if (instruction.op === "split") {
          if (instruction.second !== instruction.first) pending.push({ next: instruction.second, at, saved });
          next = instruction.first - 1;
        } else if (!instruction.test(text, at)) break;
        else if (instruction.op === "char") at++;
      }
      if (next === program.length && at > (best?.[1] ?? -1)) best = saved;
    }
    if (best) return matchOf(text, best);
  }
  return null;
}

function matchOf(text: string, saved: number[]): RegexMatch {
  const group = (_: unknown, at: number) =>
    saved[at * 2] === undefined ? undefined : text.slice(saved[at * 2], saved[at * 2 + 1]);
  return { start: saved[0], end: saved[1], groups: Array.from({ length: saved.length / 2 }, group) };
}

/** Every match in a text, left to right. Undefined when it cannot be searched. */
export function findAll(regex: Regex, text: string): RegexMatch[] | undefined {
  const matches: RegexMatch[] = [];
  for (let from = 0; from <= text.length;) {
    const match = matches.length * text.length > MOST_STATES ? undefined : regex.find(text, from);
    if (!match) return match === null ? matches : undefined;
    if (match.end > match.start || matches.at(-1)?.end !== match.start) matches.push(match);
    from = Math.max(match.end, match.start + 1);
  }
  return matches;
}
