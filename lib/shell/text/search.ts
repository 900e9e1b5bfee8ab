import { compileGlob } from "../../base/glob.ts";
import { relativeTo } from "../../base/path.ts";
import { expandBraces } from "../bash/braces.ts";
import { linesOf } from "../stream.ts";
import { compileRegex, escapeRegex, findAll, type Regex } from "./regex.ts";
import type { RegexSyntax } from "./regex_syntax.ts";

/** What a search looks for, and how much of it is printed. */
export interface Query {
  patterns: string[];
  syntax: RegexSyntax | "fixed";
  ignoreCase?: boolean;
  invert?: boolean;
  whole?: "word" | "line";
  onlyMatching?: boolean;
  numbered?: boolean;
  most?: number;
  before?: number;
  after?: number;
}

/** How many more characters may be matched. */
export interface Budget {
  left: number;
}

/** The lines that a search prints for one text. Undefined when its patterns cannot be followed, or past the budget. */
export function selectLines(text: string, query: Query, budget: Budget = { left: Infinity }): string[] | undefined {
  const regexes = query.patterns.flatMap((pattern) => pattern.split("\n")).map((pattern) => compile(pattern, query));
  if (!regexes.every((regex) => regex !== undefined)) return undefined;
  const mayMatch = (part: string) => regexes.some((regex) => regex.mayMatch(part));
  if (!query.invert && !mayMatch(text)) return [];
  const { before = 0, after = 0, most = Infinity } = query, lines = linesOf(text), printed: string[] = [];
  let next = 0, until = -1, count = 0;
  for (const [at, line] of lines.entries()) {
    const isTried = count < most && mayMatch(line);
    if (isTried && (budget.left -= line.length) < 0) return undefined;
    const found = isTried ? matchesIn(line, regexes, query) : [];
    if (!found) return undefined;
    const selected = count < most && (found.length > 0) !== !!query.invert;
    if (selected) [until, count] = [at + after, count + 1];
    if (at > until) continue;
    const number = (at: number) => query.numbered ? `${at + 1}:` : "";
    if (query.onlyMatching) { for (const match of found) if (match) printed.push(number(at) + match); }
    else for (next = Math.max(next, at - before); next <= at; next++) printed.push(number(next) + lines[next]);
  }
  return printed;
}

function compile(pattern: string, { syntax, ignoreCase, whole }: Query): Regex | undefined {
  if (syntax === "fixed") [pattern, syntax] = [escapeRegex(pattern), "extended"];
  if (whole === "line") pattern = syntax === "basic" ? `^\\(${pattern}\\)$` : `^(${pattern})$`;
  return compileRegex(pattern, syntax, ignoreCase);
}

function matchesIn(line: string, regexes: Regex[], { whole, onlyMatching }: Query): string[] | undefined {
  const found: string[] = [];
  for (const regex of regexes) {
    const matches = whole === "word" || onlyMatching ? findAll(regex, line) : [regex.find(line)];
    for (const match of matches ?? [undefined]) {
      if (match === undefined) return undefined;
      const inWord = match && whole === "word" && /\w/.test((line[match.start - 1] ?? "") + (line[match.end] ?? ""));
      if (match && !inWord) found.push(match.groups[0]!);
    }
  }
  return found;
}

/** Whether a file beneath `root` passes ripgrep's `--glob` patterns, where a later one wins and `!` excludes. */
export function passesGlobs(globs: string[], root: string, file: string): boolean {
  if (file === root) return true;
  const segments = relativeTo(root, file).split("/");
  const verdict = (depth: number) =>
    globs.findLast((glob) =>
      expandBraces(glob.replace(/^!/, "")).some((choice) => {
        const pattern = choice.replace(/\/$/, ""),
          anchored = pattern.includes("/") ? pattern.replace(/^\.?\//, "") : `**/${pattern}`;
        return compileGlob(anchored, { path: true })(segments.slice(0, depth + 1).join("/"));
      })
    );
  if (segments.some((_, depth) => verdict(depth)?.startsWith("!"))) return false;
  return verdict(segments.length - 1) !== undefined || globs.every((glob) => glob.startsWith("!"));
}
