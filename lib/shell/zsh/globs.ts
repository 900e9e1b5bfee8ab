import { resolvePath } from "../../base/path.ts";
import { expandGlob } from "../bash/globs.ts";
import { compileBashPattern } from "../bash/patterns.ts";
import type { Recorder } from "../program.ts";

const KINDS: Record<string, string> = { ".": "file", "/": "folder", "@": "link" };

/**
 * The paths that zsh finds for a glob. `orNone` says that no match is no error. Undefined where a qualifier picks by
 * what is not followed, such as age, size or rank.
 */
export function expandZshGlob(
  written: string,
  cwd: string,
  files: Pick<Recorder, "tree" | "deadline">,
  options: ReadonlySet<string>,
): { paths: string[]; orNone: boolean } | undefined {
  const [, glob = written, given = ""] = /^(.*?(?:[*?]|(?=@)))@?\((?:#q)?([^|()]*)\)$/s.exec(written) ?? [];
  const qualifiers = given.replace(/[oO][nLlamcd]/g, "");
  if (/[^ND./@^-]/.test(qualifiers)) return undefined;
  const flags = new Set(options).add("globstar");
  if (qualifiers.includes("D")) flags.add("dotglob");
  const isExtended = options.has("extendedglob");
  const [pattern, ...exclusions] = (isExtended ? glob.split(/(?<=.)~(?=.)/) : [glob]).map((part) => {
    // Only `**/` recurses, and before a group `*` is itself.
    const plain = part.replace(/\*{2,}(\/?)/g, (_, slash) => slash ? "**/" : "*").replace(/(?<!\\)([*?])\(/g, "$1@(");
    return isExtended ? plain.replace(/(?<=^|\/)\^([^/]+)/g, "!($1)") : plain;
  });
  const excluded = exclusions.map((exclusion) => compileBashPattern(exclusion));
  const hasKind = (path: string) => {
    const kind = files.tree.kind(files.tree.real(resolvePath(cwd, path), qualifiers.includes("-")));
    return [...qualifiers].every((mark, at) =>
      !KINDS[mark] || (KINDS[mark] === kind) !== qualifiers.slice(0, at).includes("^")
    );
  };
  const paths = expandGlob(pattern, cwd, files, flags)
    .filter((path) => !excluded.some((matches) => matches(path)) && (!qualifiers || hasKind(path)));
  return { paths, orNone: qualifiers.includes("N") };
}
