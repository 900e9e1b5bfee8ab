import { ifVisible } from "../base/files.ts";
import { cleanFilter, FILTER_NOTES, type FilterNotes, noteKey, readFilterNotes } from "../git/filters.ts";
import { MODE, Scope } from "../git/paths.ts";
import type { Repo } from "../git/repo.ts";
import { workingFiles } from "../git/status.ts";
import type { Format, Store } from "../ledger/store.ts";

const FORMAT: Format<{ blobs: FilterNotes }> = { version: FILTER_NOTES.version, transient: true, accepts: () => true };
const MAX_NOTES = 10_000;

/**
 * Notes what git stores for each file with a clean filter, so that it is known again once the file is touched or staged.
 * The index shows that for an unchanged file, and `askGit` for the others.
 */
export async function noteFilteredFiles(
  repo: Repo,
  store: Store,
  askGit?: (path: string) => Promise<string | undefined>,
): Promise<void> {
  if (!repo.config.keys().some((key) => /^filter\.(?!lfs\.)/.test(key))) return;
  const { workTree, objects, config, root } = repo, notes = readFilterNotes(root), fresh: FilterNotes = {};
  for (const { path, mode, id, inexact } of workingFiles(repo, new Scope())) {
    const filter = mode === MODE.link ? undefined : cleanFilter(workTree.attributes.of(path), config);
    const bytes = filter && !filter.startsWith("lfs ") && ifVisible(() => Deno.readFileSync(`${root}/${path}`));
    const blob = bytes && (inexact ? await askGit?.(path) : id);
    if (blob) fresh[noteKey(path, objects.idOf(bytes))] = blob;
  }
  if (Object.entries(fresh).every(([key, blob]) => notes[key] === blob)) return;
  const kept = [...Object.entries(notes).filter(([key]) => !(key in fresh)), ...Object.entries(fresh)];
  store.write(FILTER_NOTES.name, FORMAT, { blobs: Object.fromEntries(kept.slice(-MAX_NOTES)) });
}
