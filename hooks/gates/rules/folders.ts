import type { Deadline } from "../../../lib/base/errors.ts";
import { ifVisible, infoOf, readText, visibleIn } from "../../../lib/base/files.ts";
import { basename, isWithin, relativeTo } from "../../../lib/base/path.ts";
import type { Search } from "../../../lib/shell/action.ts";
import type { Call, Touch } from "./call.ts";
import type { PlacedPaths, Reached } from "./paths.ts";

/** Folders that a pattern reaches only when it names them. */
const NOT_THE_PROJECT = /^(\.git|\.gatekit|node_modules)$/;
const MAX_SEARCHED_BYTES = 2 ** 22;

/** The files of a set that exist, at or beneath `folder`. */
export function* filesOf(placed: PlacedPaths, deadline: Deadline, folder?: string): Generator<string> {
  const starts = new Set(startsOf(placed, folder));
  for (const start of starts) {
    if ([...starts].some((other) => other !== start && isWithin(other, start))) continue;
    for (const file of walk(start, placed.bases, deadline)) if (placed.has(file)) yield file;
  }
}

/** The paths of a set that a touch of a whole folder reaches. */
export async function* beneath(placed: PlacedPaths, touch: Touch, call: Call): AsyncGenerator<Reached> {
  const { deadline } = call.context;
  const { path: folder, write, read } = touch;
  const sources = write?.from?.filter((source) => infoOf(source)?.isDirectory) ?? [];
  for (const source of sources) {
    for (const file of walk(source, [], deadline)) {
      const path = folder + file.slice(source.length);
      if (placed.has(path)) yield { path, source: file };
    }
  }
  if (sources.length) return;
  const repo = await call.context.repo(touch.root);
  const isIgnored = (path: string) => repo !== undefined && isWithin(repo.root, path) && repo.isIgnored(path);
  // `*.js` does not mean the files in a build folder that git ignores.
  const isDisposable = folder !== touch.root && (NOT_THE_PROJECT.test(basename(folder)) || isIgnored(folder));
  const bases = placed.bases.filter((base) => !isDisposable || base !== touch.root);
  for (const path of filesOf({ ...placed, bases }, deadline, folder)) {
    const search = read?.search;
    if (search?.skipsIgnored && !isDisposable && isIgnored(path)) continue;
    if (search?.skipsHidden && /(^|\/)\./.test(relativeTo(folder, path))) continue;
    if (!search || await finds(search, path)) yield { path };
  }
  if (!read?.search && placed.has(folder)) yield { path: folder };
}

/** A search of a whole folder reads a file only as far as it shows lines of it. */
async function finds(search: Search, file: string): Promise<boolean> {
  const info = infoOf(file);
  if (!info?.isFile || !await search.includes(file)) return false;
  return info.size > MAX_SEARCHED_BYTES || (await search.lines(ifVisible(() => readText(file)) ?? ""))?.length !== 0;
}

function startsOf({ bases }: PlacedPaths, folder?: string): string[] {
  if (folder === undefined) return bases;
  return bases.flatMap((base) => isWithin(folder, base) ? [base] : isWithin(base, folder) ? [folder] : []);
}

function* walk(start: string, named: string[], deadline: Deadline): Generator<string> {
  const info = infoOf(start);
  if (!info?.isDirectory) return yield* info ? [start] : [];
  deadline();

  for (const { name, isDirectory } of visibleIn(start).sort((a, b) => a.name < b.name ? -1 : 1)) {
    const path = `${start}/${name}`;
    const isForeign = isDirectory && (NOT_THE_PROJECT.test(name) || infoOf(`${path}/.git`)?.isFile);
    if (!isDirectory) yield path;
    else if (!isForeign || named.some((base) => isWithin(path, base))) yield* walk(path, named, deadline);
  }
}
