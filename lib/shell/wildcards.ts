import { compileGlob } from "../base/glob.ts";
import { resolvePath } from "../base/path.ts";
import type { Recorder } from "./program.ts";

/** How a program other than the shell reads a pattern. */
export interface WildcardOptions {
  /** The folder that a relative pattern starts from, if not the action's own. */
  from?: string;
  /** `**` spans folders. */
  recursive?: boolean;
  /** Wildcards match a leading dot. */
  hidden?: boolean;
  /** `{a,b}` lists alternatives. */
  braces?: boolean;
  ignoreCase?: boolean;
  /** A folder name that `**` does not enter. */
  skips?: string;
}

const MAX_BRACES = 8;

/** The existing paths that a pattern matches, spelled as the pattern spells them. */
export function matchingPaths(
  call: Pick<Recorder, "tree" | "cwd" | "deadline">,
  pattern: string,
  options: WildcardOptions = {},
): string[] {
  const { tree } = call;
  const absolute = (path: string) => resolvePath(options.from ?? call.cwd ?? "/", path);
  const namesIn = (folder: string, showsHidden = options.hidden) => {
    call.deadline();
    return tree.list(tree.real(absolute(folder))).filter((name) => showsHidden || name[0] !== ".");
  };
  const beneath = (folder: string): string[] => [
    folder,
    ...namesIn(folder).filter((name) =>
      name !== options.skips && tree.kind(tree.real(absolute(folder + name), false)) === "folder"
    )
      .flatMap((name) => beneath(`${folder}${name}/`)),
  ];
  const step = (folder: string, segment: string, end: string): string[] => {
    if (segment === "**" && options.recursive) {
      return end ? beneath(folder) : [folder, ...beneath(folder).flatMap((inner) => step(inner, "*", ""))];
    }
    if (!/[*?[]/.test(segment)) return [folder + segment + end];
    const matches = compileGlob(segment, { ignoreCase: options.ignoreCase });
    return namesIn(folder, options.hidden || segment[0] === ".").filter(matches).map((name) => folder + name + end);
  };
  const exists = (path: string) => {
    const isFolder = path.endsWith("/");
    const kind = path && tree.kind(tree.real(absolute(path), isFolder));
    return isFolder ? kind === "folder" : Boolean(kind);
  };
  const found = (options.braces ? alternatives(pattern) : [pattern]).flatMap((choice) =>
    choice.split("/").reduce(
      (paths, segment, index, all) => [
        ...new Set(paths.flatMap((path) => step(path, segment, index + 1 < all.length ? "/" : ""))),
      ],
      [""],
    )
  );
  return [...new Set(found)].filter(exists);
}

function alternatives(pattern: string): string[] {
  let choices = [pattern];
  for (let round = 0; round < MAX_BRACES && choices.length < 1000; round++) {
    choices = choices.flatMap((choice) => {
      const braces = /\{([^{}]*)\}/.exec(choice);
      return braces ? braces[1].split(",").map((part) => choice.replace(braces[0], () => part)) : [choice];
    });
  }
  return choices;
}
