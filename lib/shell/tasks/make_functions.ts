// make's functions that only rearrange text.

/** The words of a make value. */
export function makeWords(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** What the `%` of `pattern` stands for in `word`; undefined when they do not match. */
export function stemOf(pattern: string, word: string): string | undefined {
  const at = pattern.indexOf("%");
  if (at < 0) return pattern === word ? "" : undefined;
  const [before, after] = [pattern.slice(0, at), pattern.slice(at + 1)];
  const matches = word.length >= pattern.length - 1 && word.startsWith(before) && word.endsWith(after);
  return matches ? word.slice(at, word.length - after.length) : undefined;
}

/** `pattern` with `stem` for its `%`. */
export function withStem(pattern: string, stem: string): string {
  return pattern.replace("%", () => stem);
}

function eachWord(text: string, change: (word: string) => string): string {
  return makeWords(text).map(change).filter(Boolean).join(" ");
}

function filter(patterns: string, text: string, keepsMatches: boolean): string {
  const listed = new Set(makeWords(patterns)), withStems = [...listed].filter((pattern) => pattern.includes("%"));
  const matches = (word: string) =>
    listed.has(word) || withStems.some((pattern) => stemOf(pattern, word) !== undefined);
  return makeWords(text).filter((word) => matches(word) === keepsMatches).join(" ");
}

function join(left: string, right: string): string {
  const [firsts, seconds] = [makeWords(left), makeWords(right)], length = Math.max(firsts.length, seconds.length);
  return Array.from({ length }, (_, index) => (firsts[index] ?? "") + (seconds[index] ?? "")).join(" ");
}

function suffixOf(word: string): string {
  return /\.[^./]*$/.exec(word)?.[0] ?? "";
}

/** Each takes as many arguments as it declares: further commas are text. */
export const TEXT_FUNCTIONS: Record<string, (...args: string[]) => string> = {
  subst: (from, to, text) => from ? text.split(from).join(to) : text + to,
  patsubst: (from, to, text) =>
    eachWord(text, (word) => {
      const stem = stemOf(from.trim(), word);
      return stem === undefined ? word : withStem(to, stem);
    }),
  strip: (text) => makeWords(text).join(" "),
  findstring: (part, text) => text.includes(part) ? part : "",
  filter: (patterns, text) => filter(patterns, text, true),
  "filter-out": (patterns, text) => filter(patterns, text, false),
  sort: (text) => [...new Set(makeWords(text))].sort().join(" "),
  word: (index, text) => makeWords(text)[Number(index) - 1] ?? "",
  wordlist: (from, to, text) => makeWords(text).slice(Number(from) - 1, Number(to)).join(" "),
  words: (text) => String(makeWords(text).length),
  firstword: (text) => makeWords(text)[0] ?? "",
  lastword: (text) => makeWords(text).at(-1) ?? "",
  dir: (text) => eachWord(text, (word) => word.slice(0, word.lastIndexOf("/") + 1) || "./"),
  notdir: (text) => eachWord(text, (word) => word.slice(word.lastIndexOf("/") + 1)),
  suffix: (text) => eachWord(text, suffixOf),
  basename: (text) => eachWord(text, (word) => word.slice(0, word.length - suffixOf(word).length)),
  addsuffix: (suffix, text) => eachWord(text, (word) => word + suffix.trim()),
  addprefix: (prefix, text) => eachWord(text, (word) => prefix.trim() + word),
  join,
  info: (_) => "",
  warning: (_) => "",
  error: (_) => "",
};
