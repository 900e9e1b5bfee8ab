import type { PathSet } from "./rule.ts";

const ONLY_OUTSIDE = /^!?(~(\/|$)|\.\.(\/|$)|[A-Za-z]:\/)/;

/** Works out what the matches of some patterns have in common. `/docs` may mean the root's folder or the system's. */
export function compilePathSet(written: string[]): PathSet {
  const patterns = written.filter((pattern) => !ONLY_OUTSIDE.test(pattern))
    .map((pattern) => pattern.normalize().replace(/^(!?)\//, "$1./"));
  const outside = written.filter((pattern) => ONLY_OUTSIDE.test(pattern) || /^!?\//.test(pattern));
  const included = patterns.filter((pattern) => !pattern.startsWith("!"));
  const marks = included.map(marksOf);
  return {
    patterns,
    bases: [...new Set(included.map(baseOf))],
    ...marks.every((some) => some.length) && { marks: [...new Set(marks.flat())] },
    ...patterns.length && patterns.every((pattern) => /^\*\.([a-z\d]+|\{[a-z\d]+(,[a-z\d]+)+\})$/.test(pattern)) &&
      { byEnding: true },
    ...outside.length && { outside },
  };
}

/** The whole segments before the first wildcard. */
export function baseOf(pattern: string): string {
  const segments = pattern.split("/").filter((segment) => segment && segment !== ".");
  const wild = segments.findIndex((segment) => /[*?[{\\]/.test(segment));
  return segments.slice(0, wild < 0 ? undefined : wild).join("/");
}

/** The plain text that a pattern ends with: `*.{js,ts}` gives `.js` and `.ts`. */
function marksOf(pattern: string): string[] {
  const [, stem, choices = ""] = /^(.*?)(?:\{([^{}]*,[^{}]*)\})?$/s.exec(pattern.toLowerCase().replace(/\/\.?$/, ""))!;
  const marks = choices.split(",").map((choice) => (stem + choice).split(/[*?[\]{}\\/]/).at(-1)!);
  return marks.includes("") || marks.includes(".") ? [] : marks;
}
