// The record of which files hold only the agent's work. Keeping it reads no repository, so an ordinary edit stays cheap.
import { lstat } from "../../../lib/base/files.ts";
import { sha256 } from "../../../lib/base/hash.ts";
import type { Action, Write } from "../../../lib/shell/action.ts";
import { rewrittenBy } from "./may_lose.ts";

/** Content that went into a file and was not the agent's. */
export interface ForeignContent {
  path: string;
  hash: string;
  /** When its file was created and last changed, which can show that a program of the agent's made it. */
  times?: number[];
}

/** A file that the agent wrote. */
export interface Written {
  /** The file holds only the agent's work if each of these is still held somewhere. */
  sources: ForeignContent[];
  /** The hashes of what the agent left in it. Anything else is someone's later change. */
  left: string[];
  /** The call that is writing it. */
  call?: string;
}

/** The files that the agent wrote in one session, by absolute path, the latest last. */
export interface OwnWork {
  version: 1;
  files: Record<string, Written>;
}

const PRINTS = /^(show|diff|log|status|ls-files|cat-file|blame|grep|archive)$/;
const MAX_FILES = 300;
const MAX_HASHED_BYTES = 4 << 20;

/** Stands for a file's present content. Undefined when there is no such file. */
export async function hashOf(path: string): Promise<string | undefined> {
  const info = lstat(path);
  if (!info?.isFile) return undefined;
  return info.size > MAX_HASHED_BYTES ? `${info.size}@${info.mtime?.getTime()}` : await sha256(Deno.readFileSync(path));
}

/** The record for a file, if the file is still as the agent left it. */
export async function recordOf(own: OwnWork | undefined, path: string): Promise<Written | undefined> {
  const written = own?.version === 1 ? own.files[path] : undefined;
  return written?.left.includes(await hashOf(path) ?? "") ? written : undefined;
}

/** The record once a call is under way. Undefined when it writes nothing. */
export async function recordBeforeCall(
  own: OwnWork | undefined,
  actions: Action[],
  call: string,
): Promise<OwnWork | undefined> {
  const files = new Map(Object.entries(own?.version === 1 ? own.files : {}));
  const planned = new Map<string, Written | undefined>();
  const sourcesOf = async (path: string): Promise<ForeignContent[] | undefined> => {
    if (planned.has(path)) return planned.get(path)?.sources;
    const hash = await hashOf(path);
    const info = lstat(path);
    if (!hash) return info ? undefined : [];
    const times = [Number(info?.birthtime), Number(info?.mtime)];
    return files.get(path)?.left.includes(hash) ? files.get(path)!.sources : [{ path, hash, times }];
  };
  for (const { path, from = [], kind, text } of writesOf(actions, [...files.keys()]).slice(0, MAX_FILES)) {
    const inputs = await Promise.all([path, ...from].map(sourcesOf));
    const sources = [...new Set(inputs.flatMap((input) => input ?? []))];
    const left = kind === "replace" && text !== undefined ? [await sha256(text)] : [];
    // The call may yet be refused, which leaves the file as it is.
    const present = (await recordOf(own, path)) && await hashOf(path);
    const written = { sources, left: present ? [...left, present] : left, call };
    planned.set(path, inputs.includes(undefined) ? undefined : written);
  }
  for (const [path, written] of planned) {
    files.delete(path);
    if (written) files.set(path, written);
  }
  return planned.size ? { version: 1, files: Object.fromEntries([...files].slice(-MAX_FILES)) } : undefined;
}

/** What the agent writes, also through a program such as a formatter. `known` are the files that it wrote before. */
function writesOf(actions: Action[], known: string[]): Write[] {
  // What git puts into files may be anyone's, and a patch saved beside it may be the only copy of that.
  const restores = actions.some(({ git, writes, deletes }) =>
    git && !PRINTS.test(git.name) && writes.length + deletes.length
  );
  const isByGit = (action: Action) => [action, ...action.fedBy].some(({ git }) => git);
  return actions.filter((action) => !restores || !isByGit(action)).flatMap((action) => [
    ...action.writes,
    ...action.git ? [] : rewrittenBy(action, known).map((path): Write => ({ path, kind: "edit" })),
  ]);
}

/** The record once a call has ended, with what it left in each file. */
export async function recordAfterCall(own: OwnWork, call: string): Promise<OwnWork> {
  const files: OwnWork["files"] = {};
  for (const [path, written] of Object.entries(own.files)) {
    if (written.call !== call) files[path] = written;
    else {
      const hash = await hashOf(path);
      if (hash) files[path] = { sources: written.sources, left: [hash] };
    }
  }
  return { version: 1, files };
}
