import { lstat } from "../../../lib/base/files.ts";
import { dirname, isWithin, relativeTo } from "../../../lib/base/path.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";

/** Whether git tracks the file at `path`, or `git add` would take it, without encrypting it. */
export async function wouldTrack(path: string, context: EventContext): Promise<boolean> {
  if (path.includes("/.git/") || lstat(path)?.isDirectory) return false;
  const repo = await context.repo(dirname(path));
  return repo !== undefined && !repo.isIgnored(path) && !repo.isEncrypted(path) &&
    !await isIgnoredByThisCall(path, repo.root, context);
}

/** `echo .env >> .gitignore && ...` counts, though the line is not on disk yet. */
async function isIgnoredByThisCall(path: string, root: string, context: EventContext): Promise<boolean> {
  const writes = (await context.actions()).flatMap(({ writes }) => writes);
  const lines = writes.filter((write) => isWithin(`${root}/.gitignore`, write.path))
    .flatMap(({ text }) => text?.split(/\r?\n/) ?? []);
  if (!lines.length || (await context.repo(root))!.isTracked(path)) return false;
  const { IgnoreRules } = await import("../../../lib/git/ignore.ts");
  return new IgnoreRules(lines, false, root).ignores(relativeTo(root, path), false);
}
