import { isWithin, relativeTo } from "../base/path.ts";
import type { Store } from "../ledger/store.ts";
import { readLog } from "./log.ts";
import { readState } from "./state.ts";
import type { PathChange, Step } from "./step.ts";

/** Whether a call of a session made or changed the file at an absolute path. It neither looks at the tree nor asks git. */
export function wroteFile(store: Store, root: string, session: string, path: string): boolean {
  const state = readState(store);
  return !!session && state.trees.filter((tree) => isWithin(tree.root ?? root, path)).some((tree) => {
    const name = relativeTo(tree.root ?? root, path);
    return readLog(store, state, name).some((step) =>
      step.by === "agent" && step.session === session && step.tree === tree.root &&
      step.changes.some((change) => change.path === name && isWritten(change, step))
    );
  });
}

/** What a checkout or a pull brought is the project's own. */
function isWritten({ before, after }: PathChange, { git }: Step): boolean {
  return !!after && after.id !== before?.id && !(git && !git.commits && (git.head || git.branches));
}
