// The backups that an agent makes. They mostly go to the temporary folder or into `.git`, which the journal leaves out.
import { lstat } from "../../../lib/base/files.ts";
import { sha256 } from "../../../lib/base/hash.ts";
import { isWithin } from "../../../lib/base/path.ts";
import type { Journal } from "../../../lib/journal/journal.ts";
import type { Action } from "../../../lib/shell/action.ts";

/** The state of `lost-work`. */
export interface CopiesMade {
  version: 1;
  /** The files and folders that this session copied, the latest last. */
  copies?: [from: string, to: string][];
  /** What gatekit 0.1.0 noted of the agent's writes: the hashes that it left in a file, and those that went into it. */
  files: Record<string, { left: string[]; sources: { path: string; hash: string }[] }>;
}

const MAX_COPIES = 300;
const MAX_COMPARED_BYTES = 64 << 20;

/** The state once a call is under way. Undefined when it copies nothing. */
export function withCopiesOf(actions: Action[], state?: CopiesMade): CopiesMade | undefined {
  const made = actions.flatMap(({ writes }) => writes)
    .flatMap(({ path, from }): [string, string][] => from?.length === 1 && from[0] !== path ? [[from[0], path]] : []);
  const copies = [...state?.copies ?? [], ...made].slice(-MAX_COPIES);
  return made.length ? { version: 1, files: state?.files ?? {}, copies } : undefined;
}

/** Whether the agent made a copy of a file or made it as one, and the other still has the same content and `survives`. */
export async function isBackedUp(
  state: CopiesMade | undefined,
  path: string,
  survives: (copy: string) => boolean,
): Promise<boolean> {
  const earlier = Object.entries(state?.files ?? {}).flatMap(([to, { sources }]) => sources.map((s) => [s.path, to]));
  for (const [from, to] of [...state?.copies ?? [], ...earlier].flatMap((pair) => [pair, pair.toReversed()])) {
    const copy = to + path.slice(from.length);
    if (!isWithin(from, path) || copy === path || lstat(copy)?.size !== lstat(path)?.size || !survives(copy)) continue;
    const hash = await hashOf(path);
    if (hash && hash === await hashOf(copy)) return true;
  }
  return false;
}

/** Whether a session that began under gatekit 0.1.0 left a file as it is, starting from nothing or from HEAD. */
export async function wasOwnBeforeUpgrade(
  state: CopiesMade | undefined,
  path: string,
  journal: Journal,
): Promise<boolean> {
  const written = state?.files[path];
  if (!written?.left.includes(await hashOf(path) ?? "")) return false;
  const committed = (await journal.versions()).committed(path), hash = committed && await sha256(committed.slice());
  return written.sources.every((source) => source.path === path && source.hash === hash);
}

async function hashOf(path: string): Promise<string | undefined> {
  const info = lstat(path);
  return info?.isFile && info.size <= MAX_COMPARED_BYTES ? await sha256(Deno.readFileSync(path)) : undefined;
}
