import { lstat } from "../../../lib/base/files.ts";
import { isWithin, relativeTo } from "../../../lib/base/path.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import type { Selection } from "../../../lib/journal/journal.ts";

/** The files with uncommitted changes, the latest changed first. */
export async function uncommittedFiles(context: EventContext): Promise<string[]> {
  const repo = await context.repo();
  const names = repo?.status().filter((one) => one.staged || one.unstaged !== "incomparable") ?? [];
  return names.map(({ path }) => ({ path, changedAt: Number(lstat(`${repo!.root}/${path}`)?.mtime ?? 0) }))
    .sort((a, b) => b.changedAt - a.changedAt).map(({ path }) => path);
}

/** The project's files that this session changed, latest first, and the journal's time of the latest change. */
export async function changedFiles(
  { event: { session }, journal, project, tree }: EventContext,
  part: Omit<Selection, "session"> = {},
): Promise<{ files: string[]; time?: number }> {
  const changes = (await journal()).changes({ session, ...part }).sort((a, b) => b.time - a.time);
  const files = changes.flatMap(({ path }) => {
    const root = [tree().root, project.root].find((dir) => isWithin(dir, path));
    return root ? relativeTo(root, path) : [];
  });
  return { files: [...new Set(files)], time: changes[0]?.time ?? part.since };
}
