import { compileGlob } from "../../../lib/base/glob.ts";

/** The name of the main agent, and of the main checkout. */
export const MAIN = "main";

/** Whether a name is in a list of globs, in which a later `!glob` takes names out again. */
export function matchesGlobs(globs: string[], name: string, ignoreCase = false): boolean {
  const last = globs.findLast((glob) => compileGlob(glob.replace(/^!/, ""), { ignoreCase })(name));
  return last === undefined ? globs[0].startsWith("!") : !last.startsWith("!");
}
