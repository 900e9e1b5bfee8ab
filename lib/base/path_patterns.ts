import { compileGlob } from "./glob.ts";
import { ignoresCase } from "./path.ts";

/**
 * Compiles the path patterns of a policy into a test for paths relative to the project `root`.
 *
 * A pattern is anchored at the root, except that one with a wildcard and no slash (`*.ts`) matches at any depth.
 * A folder stands for all beneath it, `{a,b}` lists alternatives, and a later `!pattern` takes matches out again.
 */
export function compilePathPatterns(patterns: readonly string[], root = "/"): (relativePath: string) => boolean {
  const options = { path: true, ignoreCase: ignoresCase(root) };
  const tests = patterns.flatMap((written) => {
    const includes = !written.startsWith("!");
    return alternatives(written.slice(includes ? 0 : 1).normalize()).flatMap((pattern) => {
      const anchored = anchor(pattern);
      return [anchored, `${anchored}/**`].map((glob) => ({ includes, matches: compileGlob(glob, options) }));
    });
  });
  return (path) => {
    const normal = path.normalize();
    return tests.findLast((test) => test.matches(normal))?.includes ?? false;
  };
}

function anchor(pattern: string): string {
  const trimmed = pattern.replace(/\/$/, "");
  if (trimmed === ".") return "**";
  if (trimmed.startsWith("./")) return trimmed.slice(2);
  return !trimmed.includes("/") && /[*?[]/.test(trimmed) ? `**/${trimmed}` : trimmed;
}

function alternatives(pattern: string): string[] {
  const braces = /\{([^{}]*,[^{}]*)\}/.exec(pattern);
  if (!braces) return [pattern];
  const [before, after] = [pattern.slice(0, braces.index), pattern.slice(braces.index + braces[0].length)];
  return braces[1].split(",").flatMap((choice) => alternatives(before + choice + after));
}
