// Before the journal, `.gatekit/undo/` held one record in `saves/` for each call, and `content/` by SHA-256. These are
// still read, and go as they age.
import { ifPresent, namesIn } from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import type { Format, Store } from "../ledger/store.ts";
import { type Bytes, flipped } from "./content.ts";
import { diskSize, type Limits, MEGABYTE } from "./limits.ts";
import { FILE, LINK, type Step } from "./step.ts";

interface OldSave {
  id: string;
  time: number;
  call: string;
  files: { path: string; hash: string; size: number; mode?: number; symlink?: boolean }[];
}

const FORMAT: Format<OldSave> = {
  version: 1,
  accepts: ({ id, time, call, files }) =>
    typeof id === "string" && typeof call === "string" && !Number.isNaN(new Date(time ?? NaN).getTime()) &&
    Array.isArray(files) && files.every((file) => typeof file?.path === "string" && /^[\da-f]{64}$/.test(file.hash)),
};

/** Starts the id of a version in such a save, before its hash. */
export const OLD_ID = "sha256:";

function* records(store: Store): Generator<[name: string, save: OldSave]> {
  for (const file of namesIn(store.path("undo/saves")).filter((name) => name.endsWith(".json")).sort().reverse()) {
    const save = store.read(`undo/saves/${file}`, FORMAT);
    if (save) yield [`undo/saves/${file}`, save];
  }
}

/** The saves as steps that know only what was there before, newest first. */
export function oldSaves(store: Store): Step[] {
  return Array.from(records(store), ([, { id, time, call, files }]) => ({
    by: "agent",
    id,
    time,
    call,
    changes: files.map(({ path, hash, size, mode = 0o666, symlink }) => ({
      path,
      before: { mode: symlink ? LINK | 0o777 : FILE | (mode & 0o777), size, id: OLD_ID + hash, held: "journal" },
    })),
  }));
}

/** The content of a version in such a save, unless it is gone or damaged. */
export async function oldContent(store: Store, id: string): Promise<Bytes | undefined> {
  const hash = id.slice(OLD_ID.length);
  const bytes = ifPresent(() => flipped(Deno.readFileSync(store.path(`undo/content/${hash}`))));
  return bytes && await sha256(bytes) === hash ? bytes : undefined;
}

/** Removes the saves that are too old or over budget, and gives the bytes of the rest. */
export function sweepOldSaves(store: Store, { keep, maxMegabytes }: Limits): number {
  const kept = new Set<string>();
  let bytes = 0;
  for (const [name, { time, files }] of records(store)) {
    const fresh = new Map(files.filter(({ hash }) => !kept.has(hash)).map(({ hash, size }) => [hash, diskSize(size)]));
    const total = [...fresh.values()].reduce((sum, size) => sum + size, bytes);
    if (Date.now() - time > keep || total > maxMegabytes * MEGABYTE * 0.8) Deno.removeSync(store.path(name));
    else bytes = total, fresh.forEach((_, hash) => kept.add(hash));
  }
  const content = store.path("undo/content");
  for (const hash of namesIn(content)) if (!kept.has(hash)) Deno.removeSync(`${content}/${hash}`);
  return bytes;
}
