import { resolvePath } from "../../base/path.ts";
import { checkLimit } from "../limits.ts";
import type { Recorder } from "../program.ts";
import { childOf } from "../tree.ts";
import { compileBashPattern, hasWildcard, unescapePattern } from "./patterns.ts";

/** The paths that match a glob, spelled as bash would. `flags` are the `shopt` options. */
export function expandGlob(
  pattern: string,
  cwd: string,
  files: Pick<Recorder, "tree" | "deadline">,
  flags: ReadonlySet<string>,
): string[] {
  const { tree } = files, segments = pattern.split("/");
  const absolute = (spelled: string) =>
    cwd[0] === "/" && spelled[0] !== "/" ? childOf(cwd, spelled) : resolvePath(cwd, spelled);
  const isFolder = (spelled: string, follow: boolean) => tree.kind(tree.real(absolute(spelled), follow)) === "folder";
  let visited = 0;
  const namesIn = (prefix: string, dots: boolean) => {
    const names = tree.list(tree.real(absolute(prefix)));
    checkLimit("entries", visited += names.length);
    files.deadline();
    return dots || flags.has("dotglob") ? names : names.filter((name) => name[0] !== ".");
  };
  const beneath = (prefix: string, files: boolean): string[] =>
    namesIn(prefix, false).flatMap((name) => {
      const path = prefix + name;
      if (!isFolder(path, false)) return files ? [path] : [];
      return [files ? path : `${path}/`].concat(beneath(`${path}/`, files));
    });

  let paths = [""];
  for (const [at, segment] of segments.entries()) {
    const isLast = at === segments.length - 1, slash = isLast ? "" : "/";
    if (!hasWildcard(segment)) paths = paths.map((prefix) => prefix + unescapePattern(segment) + slash);
    else if (segment === "**" && flags.has("globstar")) {
      paths = paths.flatMap((prefix) => [prefix].concat(beneath(prefix, isLast)));
    } else {
      const matches = compileBashPattern(segment, flags.has("nocaseglob")),
        dots = /^(\\?\.|[@+*?]\((.*\|)?\.)/.test(segment);
      paths = paths.flatMap((prefix) => namesIn(prefix, dots).filter(matches).map((name) => prefix + name + slash));
    }
  }
  const listed = hasWildcard(segments.at(-1)!);
  return paths.filter((path) =>
    path && (path.endsWith("/") ? isFolder(path, true) : listed || tree.kind(tree.real(absolute(path), false)))
  ).sort();
}
