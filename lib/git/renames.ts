import type { FileVersion } from "./paths.ts";
import type { TreeChange } from "./trees.ts";

/** As for git, a file has moved when half of it is the same. */
const LEAST_SHARED = 0.5;
/** A line that more files have says nothing of where one came from. */
const MAX_HOLDERS = 20;

/** For each new file that is a deleted one under another name, that file. It may have been edited too. */
export function findRenames(
  changes: readonly TreeChange[],
  textOf: (file: FileVersion) => string | undefined,
): Map<string, FileVersion> {
  const gone = new Set(changes.flatMap(({ before, after }) => after ? [] : before!));
  const made = changes.flatMap(({ before, after }) => before ? [] : after!);
  const renames = new Map<string, FileVersion>(), byId = Map.groupBy(gone, ({ id }) => id);
  for (const { path, id } of made) {
    const source = byId.get(id)?.shift();
    if (source && gone.delete(source)) renames.set(path, source);
  }
  const edited = made.filter(({ path }) => !renames.has(path));
  if (!gone.size || !edited.length) return renames;

  const linesOf = (file: FileVersion) => new Set(textOf(file)?.split("\n").map((line) => line.trim()).filter(Boolean));
  const lines = new Map([...gone].map((file) => [file, linesOf(file)])), holders = new Map<string, FileVersion[]>();
  for (const [file, own] of lines) {
    for (const line of own) holders.get(line)?.push(file) ?? holders.set(line, [file]);
  }
  const pairs = edited.flatMap((file) => {
    const own = linesOf(file);
    const telling = [...own].map((line) => holders.get(line) ?? []).filter(({ length }) => length <= MAX_HOLDERS);
    return [...new Set(telling.flat())].map((source) => {
      const theirs = lines.get(source)!;
      return { file, source, share: own.intersection(theirs).size / Math.max(own.size, theirs.size) };
    }).filter(({ share }) => share >= LEAST_SHARED);
  });
  for (const { file, source } of pairs.sort((a, b) => b.share - a.share)) {
    if (!renames.has(file.path) && gone.delete(source)) renames.set(file.path, source);
  }
  return renames;
}
