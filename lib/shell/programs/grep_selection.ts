// Which files and lines a search picks. Most searches pass without anyone asking.
import { compileGlob } from "../../base/glob.ts";
import { basename, relativeTo } from "../../base/path.ts";
import type { Options } from "../options.ts";
import type { Arg, Stream } from "../program.ts";
import { type Budget, passesGlobs, type Query, selectLines } from "../text/search.ts";

/** ripgrep's file types, where the name is not the only extension. */
const TYPES: Record<string, string> = {
  ts: "ts,tsx,cts,mts",
  js: "js,jsx,cjs,mjs,vue",
  py: "py,pyi",
  python: "py,pyi",
  rust: "rs,rs",
  ruby: "rb,gemspec",
  md: "md,markdown,mdx",
  markdown: "md,markdown,mdx",
  yaml: "yaml,yml",
  sh: "sh,bash,zsh,env",
};

/** The lines of `text` that `program` would print. `lists` hold further patterns, one a line. */
export async function pickLines(
  text: string,
  program: string,
  options: Options,
  given: Arg[],
  lists: Stream[],
  budget?: Budget,
): Promise<string[] | undefined> {
  const listed = await Promise.all(lists.map((list) => list.text()));
  if (given.some(({ known }) => !known) || listed.includes(undefined)) return undefined;
  if (options.has("null-data", "multiline", "replace", "passthru", "pre") || program === "zgrep") return undefined;
  const patterns = [...given.map(({ text }) => text), ...listed.flatMap((list) => list ? list.replace(/\n$/, "") : [])];
  const number = (...names: string[]) => options.has(...names) ? Number(options.value(...names)?.text) : undefined;
  const isSmart = options.has("smart-case") || program === "ag";
  return selectLines(text, {
    patterns,
    syntax: syntaxOf(program, options),
    ignoreCase: options.has("ignore-case") || (isSmart && !/[A-Z]/.test(patterns.join())),
    invert: options.has("invert-match"),
    whole: options.has("line-regexp") ? "line" : options.has("word-regexp") ? "word" : undefined,
    onlyMatching: options.has("only-matching") && !options.has("count"),
    numbered: options.has("line-number"),
    most: number("max-count") ?? (options.has("files-with-matches", "files-without-match") ? 1 : undefined),
    before: number("before-context", "context"),
    after: number("after-context", "context"),
  }, budget);
}

function syntaxOf(program: string, options: Options): Query["syntax"] {
  if (options.has("fixed-strings") || program === "fgrep") return "fixed";
  if (options.has("perl-regexp") || !program.endsWith("grep")) return "perl";
  return options.has("extended-regexp") || program === "egrep" ? "extended" : "basic";
}

/** Whether a file at or beneath `root` passes the options that choose files by name. */
export function includes(options: Options, root: string, file: string): boolean {
  const texts = (name: string) => options.values(name).map(({ text }) => text);
  const any = (option: string, name: string) =>
    texts(option).some((glob) => compileGlob(glob.replace(/\/$/, ""))(name));
  const segments = relativeTo(root, file).split("/"), name = basename(file);
  if (any("exclude", name) || (options.has("include") && !any("include", name))) return false;
  if (segments.slice(0, -1).some((folder) => any("exclude-dir", folder))) return false;
  if (segments.length > Number(options.value("max-depth")?.text)) return false;
  const globOf = (type: string) => Object.hasOwn(TYPES, type) ? `*.{${TYPES[type]}}` : `*.${type}`;
  const unwanted = texts("type-not").map((type) => `!${globOf(type)}`);
  return passesGlobs([...texts("type").map(globOf), ...unwanted, ...texts("glob")], root, file);
}
