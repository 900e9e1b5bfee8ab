import { dirname } from "../../base/path.ts";
import { parseOptions } from "../options.ts";
import type { Invocation, Programs } from "../program.ts";
import { succeedsOn } from "../stream.ts";

export const programs: Programs = {
  rm,
  srm: rm,
  unlink: rm,
  rmdir(call) {
    const options = parseOptions(call.args, "p|parents");
    // Only an empty folder goes, so a target that is not known loses nothing.
    for (const operand of options.operands) {
      let path = call.path(operand, false);
      let levels = options.has("parents") ? operand.text.split("/").filter(Boolean).length : 1;
      for (; path && levels > 0; levels--, path = dirname(path)) {
        if (call.tree.kind(path) !== "folder" || call.tree.list(path).length) break;
        call.remove({ ...operand, text: path });
      }
    }
  },
  shred(call) {
    const options = parseOptions(call.args, "n|iterations= s|size= random-source= u remove=?");
    for (const file of options.operands) options.has("u", "remove") ? call.remove(file) : call.write(file);
  },
  rimraf: removeGlobs,
  "del-cli": removeGlobs,
  trash: removeGlobs,
  "trash-put": removeGlobs,
};

function rm(call: Invocation): 0 | undefined {
  const options = parseOptions(call.args, "r|R|recursive f|force d|dir interactive=? help version v|verbose");
  if (options.has("help", "version")) return 0;
  const status = options.has("force") ? 0 as const : succeedsOn(call, options.operands);
  let refuses = false;
  for (const operand of options.operands) {
    const path = call.path(operand, false), { tree } = call;
    const stays = path !== undefined && tree.kind(path) === "folder" && !options.has("recursive") &&
      !(options.has("dir") && !tree.list(path).length) && options.operands.every(({ known }) => known);
    if (stays) refuses = true;
    else call.remove(operand);
  }
  if (refuses) call.fail();
  return status;
}

/** These remove whole folders, and expand globs themselves. */
async function removeGlobs(call: Invocation): Promise<void> {
  const options = parseOptions(call.args, "impl= max-retries= cwd= d|dry-run no-glob h|help");
  if (options.has("dry-run", "help")) return;
  const [{ expandGlob }, { expandBraces }] = await Promise.all([
    import("../bash/globs.ts"),
    import("../bash/braces.ts"),
  ]);
  for (const operand of options.operands) {
    if (!operand.known || !call.cwd || options.has("no-glob") || !/[*?{]/.test(operand.text)) call.remove(operand);
    else {
      const paths = expandBraces(operand.text).flatMap((glob) =>
        expandGlob(glob, call.cwd!, call, new Set(["globstar"]))
      );
      for (const text of paths) call.remove({ text, known: true, found: true });
    }
  }
}
