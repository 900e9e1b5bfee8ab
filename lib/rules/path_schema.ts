import { compilePathPatterns } from "../base/path_patterns.ts";
import { paths, type z } from "../schema/values.ts";
import { baseOf, compilePathSet } from "./path_set.ts";
import { refuse } from "./pattern_schema.ts";
import type { PathSet } from "./rule.ts";

/** Path patterns that can match something. */
export function pathSet(): z.ZodType<PathSet> {
  return paths().transform((written, context) => {
    const cancels = (at: number) =>
      compilePathPatterns(
        written.slice(at + 1).filter((later) => later.startsWith("!")).map((later) => later.slice(1)),
      );
    const isLive = (pattern: string, at: number) =>
      !pattern.startsWith("!") && (written.slice(at + 1).every((later) => later !== `!${pattern}`)) &&
      !(baseOf(pattern) && cancels(at)(baseOf(pattern)));
    if (written.some((pattern) => /^\^|\$$|\([^)]*\|/.test(pattern))) {
      return refuse(context, "can never match: a path is matched by a glob such as src/**/*.ts, not by an expression.");
    }
    if (!written.some(isLive)) return refuse(context, "can never match: it names no path that it does not take out.");
    return compilePathSet(written);
  });
}
