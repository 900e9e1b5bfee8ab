import { isWithin, relativeTo } from "../../lib/base/path.ts";
import type { Effects } from "../../lib/shell/action.ts";

/** The regular files beneath `root`, relative to it, without `.git`. */
export function filesIn(root: string, prefix = ""): string[] {
  return [...Deno.readDirSync(`${root}/${prefix}`)].flatMap(({ name, isDirectory, isFile }) =>
    isDirectory && name !== ".git" ? filesIn(root, `${prefix}${name}/`) : isFile ? [prefix + name] : []
  );
}

/** How reported effects differ from the files that bash really wrote and deleted. */
export function differences(
  real: { writes: string[]; deletes: string[] },
  reported: Effects,
  root: string,
  existing: string[],
) {
  const [writes, deletes] = [reported.writes, reported.deletes].map((paths) =>
    paths.filter((path) => isWithin(root, path) && !isWithin(`${root}/.git`, path))
  );
  const covers = (paths: string[], file: string) => paths.some((path) => isWithin(path, `${root}/${file}`));
  const changed = [...real.writes, ...real.deletes];
  const missed = [
    ...real.writes.filter((file) => !covers(writes, file)),
    ...real.deletes.filter((file) => !covers(deletes, file)),
  ];
  const untouched = existing.filter((file) => !changed.includes(file) && covers([...writes, ...deletes], file));
  // A path that is both written and deleted is a temporary file.
  const phantoms = writes.filter((path) => !changed.some((file) => covers([path], file))).map((path) =>
    relativeTo(root, path)
  )
    .filter((file) => !covers(deletes, file));
  return [
    ...reported.unknown,
    ...missed.map((file) => `missed ${file}`),
    ...[...untouched, ...phantoms].map((file) => `extra ${file}`),
  ];
}
