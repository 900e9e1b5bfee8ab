// One matcher for shell globs, ignore rules and policy patterns. It builds no regular expression, so the time that
// any pattern takes is at most its length times the text's.

/** How a pattern is read. */
export interface GlobOptions {
  /** Wildcards stop at "/", and a segment of `**` spans folders. Otherwise the text is one plain string. */
  path?: boolean;
  ignoreCase?: boolean;
}

/** A run of anything, or a test for one element. */
type Token<T> = "*" | ((element: T) => boolean);

const CLASSES: Record<string, string> = {
  alnum: "a-zA-Z0-9",
  alpha: "a-zA-Z",
  blank: " \t",
  cntrl: "\0-\x1f\x7f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-/:-@[-`{-~",
  space: " \t-\r",
  upper: "A-Z",
  xdigit: "0-9a-fA-F",
};

/** Compiles `*`, `?`, `[...]` and backslash escapes. Wildcards match a leading dot; braces are plain text. */
export function compileGlob(pattern: string, options: GlobOptions = {}): (text: string) => boolean {
  if (options.ignoreCase) {
    const matches = compileGlob(pattern.toLowerCase(), { path: options.path });
    return (text) => matches(text.toLowerCase());
  }
  if (!options.path) return compileName(pattern);
  const segments = pattern.split("/");
  const tokens = segments.map((segment): Token<string> => segment === "**" ? "*" : compileName(segment));
  // A final `**` means what is beneath a folder, not the folder itself.
  if (segments.at(-1) === "**") tokens.push(() => true);
  return (text) => matchTokens(tokens, text.split("/"));
}

function compileName(pattern: string): (text: string) => boolean {
  if (!/[*?[\\]/.test(pattern)) return (text) => text === pattern;
  const chars = [...pattern];
  const tokens: Token<string>[] = [];
  // Each bracket that never closes is read to the end of the pattern, so only the first few are tried.
  let triesLeft = 8;
  for (let at = 0; at < chars.length; at++) {
    const bracket = chars[at] === "[" && triesLeft > 0 ? readBracket(chars, at) : undefined;
    if (chars[at] === "[" && !bracket) triesLeft--;
    if (bracket) {
      tokens.push(bracket.test);
      at = bracket.end;
    } else if (chars[at] === "*") tokens.push("*");
    else if (chars[at] === "?") tokens.push(() => true);
    else {
      const literal = chars[at] === "\\" && at + 1 < chars.length ? chars[++at] : chars[at];
      tokens.push((char) => char === literal);
    }
  }
  return (text) => matchTokens(tokens, [...text]);
}

function readBracket(chars: string[], open: number): { test: (char: string) => boolean; end: number } | undefined {
  const negated = chars[open + 1] === "!" || chars[open + 1] === "^";
  const first = open + (negated ? 2 : 1);
  const ranges: [string, string][] = [];
  for (let at = first; at < chars.length; at++) {
    if (chars[at] === "]" && at > first) {
      return { test: (char) => ranges.some(([low, high]) => char >= low && char <= high) !== negated, end: at };
    }
    const name = chars[at] === "[" && /^\[:([a-z]+):\]/.exec(chars.slice(at, at + 10).join(""))?.[1];
    if (name && Object.hasOwn(CLASSES, name)) {
      for (const [, low, high] of CLASSES[name].matchAll(/(.)(?:-(.))?/gs)) ranges.push([low, high ?? low]);
      at += name.length + 3;
      continue;
    }
    const low = chars[at] === "\\" ? chars[++at] : chars[at];
    const isRange = chars[at + 1] === "-" && at + 2 < chars.length && chars[at + 2] !== "]";
    if (isRange) at += chars[at + 2] === "\\" ? 3 : 2;
    ranges.push([low, isRange ? chars[at] : low]);
  }
  return undefined;
}

/** On a mismatch only the latest star takes more, which is enough and keeps the search from branching. */
function matchTokens<T>(tokens: Token<T>[], elements: T[]): boolean {
  let next = 0, star = -1, resume = 0;
  for (let at = 0; at < elements.length;) {
    const token = tokens[next];
    if (token === "*") [star, resume] = [next++, at];
    else if (token?.(elements[at])) [next, at] = [next + 1, at + 1];
    else if (star < 0) return false;
    else [next, at] = [star + 1, ++resume];
  }
  return tokens.slice(next).every((token) => token === "*");
}
