// gatekit's state is closed to other users, so what one of them leaves in it stops the checkout's owner.
import { GatekitError } from "../base/errors.ts";
import { ifVisible, infoOf, visibleIn } from "../base/files.ts";
import { shellWords } from "../base/quote.ts";
import { type Project, sharedStore } from "../ledger/project.ts";

const stateOf = (project: Project) => [project.store.dir, ...project.git ? [sharedStore(project)!.dir] : []];

/** What is at or beneath `path` and is not this user's. Links are left out, as a change of owner would follow them. */
function* notOwnedBy(uid: number, path: string): Generator<string> {
  const info = infoOf(path);
  if (!info || info.isSymlink) return;
  if (info.uid !== uid && (info.isDirectory || info.nlink === 1)) yield path;
  for (const { name } of info.isDirectory ? visibleIn(path) : []) {
    yield* notOwnedBy(uid, `${path}/${name}`);
  }
}

/** Throws when another user owns some of the project's state. Root is stopped by nobody's files. */
export function requireOwnState(project: Project): void {
  const uid = Deno.uid();
  if (!uid) return;
  const found = stateOf(project).flatMap((dir) =>
    notOwnedBy(uid, dir).take(1).map((path) => ({ dir, path })).toArray()
  );
  // Some mounts show every file as one user's, and let all write.
  if (!found.some(({ path }) => isClosed(path))) return;
  throw new GatekitError(
    `Another user owns ${found[0].path}, so gatekit cannot keep its records here.`,
    Deno.statSync(project.root).uid === uid
      ? `Run \`${shellWords(["sudo", "chown", "-R", `${uid}`, ...found.map(({ dir }) => dir)])}\`.`
      : "A checkout serves one user. Work in a clone of your own.",
  );
}

function isClosed(path: string): boolean {
  return ((ifVisible(() => Deno.statSync(path))?.mode ?? 0) & 0o002) === 0;
}

/** After root has run a command in someone else's checkout, gives them the state that it wrote. */
export function handStateBack(project: Project): void {
  const { uid, gid } = Deno.statSync(project.root);
  if (Deno.uid() !== 0 || !uid || project.store.readOnly) return;
  for (const dir of stateOf(project)) {
    for (const path of notOwnedBy(uid, dir)) ifVisible(() => Deno.chownSync(path, uid, gid));
  }
}
