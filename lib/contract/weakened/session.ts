// What a session did to files by its own work, as the journal has it.
import type { FileState } from "../../base/change.ts";
import { decodeText } from "../../base/files.ts";
import type { Journal } from "../../journal/journal.ts";
import { fileOnly, type Step, type Version } from "../../journal/step.ts";

/** One file that a session changed. */
export interface OwnChange {
  /** What the session found there. */
  before?: Version;
  /** The ids of what it wrote, and undefined for a deletion. */
  written: Set<string | undefined>;
}

/** Git commands that bring in other people's work, even where they make a commit. */
const TAKES_IN = /\bgit(\s+-[cC]\s+\S+|\s+--\S+)*\s+(pull|merge|rebase|cherry-pick|revert|am)(\s|$)/;

/** Whether a step's files came from a checkout, a pull or the like. */
export function takesInHistory({ git, call = "" }: Step): boolean {
  return Boolean(git?.head || git?.branches) && (!git!.commits || TAKES_IN.test(call));
}

/** By absolute path. A file that git then replaced starts afresh. */
export function ownChanges(journal: Journal, session: string): Map<string, OwnChange> {
  const files = new Map<string, OwnChange>();
  for (const step of journal.steps({ session })) {
    for (const change of step.changes.filter(({ ignored }) => !ignored)) {
      const path = journal.pathOf(step, change);
      const file = files.get(path) ?? { before: fileOnly(change.before), written: new Set() };
      file.written.add(fileOnly(change.after)?.id);
      if (takesInHistory(step)) files.delete(path);
      else files.set(path, file);
    }
  }
  return files;
}

/** A version's text, which is undefined once nobody holds it. */
export function stateAt(journal: Journal, path: string, version?: Version): FileState | undefined {
  const text = async () => {
    const bytes = await (await journal.versions()).content(path, version!);
    return bytes && decodeText(bytes);
  };
  return version && { text };
}
