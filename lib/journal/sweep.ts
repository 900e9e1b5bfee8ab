import { ifPresent, lstat, namesIn } from "../base/files.ts";
import type { Store } from "../ledger/store.ts";
import { CONTENT } from "./content.ts";
import { FLAG } from "./entry.ts";
import { FileList } from "./file_list.ts";
import { diskSize, type Limits, MEGABYTE } from "./limits.ts";
import { readLog, rewriteLog } from "./log.ts";
import { sweepOldSaves } from "./old_saves.ts";
import { type State, writeState } from "./state.ts";
import type { Step } from "./step.ts";

/** A sweep leaves this much of a budget in use, so that the next one is not due at once. */
const KEPT_SHARE = 0.8;

/** A stored version that only the log names. */
interface Past {
  id: string;
  path: string;
  /** It was there before the agent changed it. */
  isFound: boolean;
  bytes: number;
  /** The lower, the later it goes. */
  rank: number;
  time: number;
}

/** Removes the steps that are too old or too many, and the content that is over budget. The caller holds the lock. */
export function sweep(store: Store, state: State, limits: Limits, maxLogBytes: number): void {
  const now = Date.now(), all = readLog(store, state);
  let logBytes = 0;
  const steps = all.toReversed().filter((step, at) =>
    now - step.time <= limits.keep && ((logBytes += JSON.stringify(step).length) <= maxLogBytes * KEPT_SHARE || !at)
  ).reverse();

  const present = state.trees.flatMap((tree) => new FileList(store, tree).where(({ flags }) => flags & FLAG.stored));
  const kept = new Map(present.map(({ id, size }) => [id, diskSize(size)]));
  let bytes = sweepOldSaves(store, limits) + [...kept.values()].reduce((sum, size) => sum + size, 0);
  const past = pastVersions(steps).filter(({ id }) => !kept.has(id) && lstat(`${store.dir}/${CONTENT}/${id}`));
  const budget = limits.maxMegabytes * MEGABYTE, fits = past.reduce((sum, one) => sum + one.bytes, bytes) <= budget;
  for (const one of past.sort((a, b) => a.rank - b.rank || b.time - a.time)) {
    const isNewest = one.time === steps.at(-1)!.time;
    if (!fits && bytes + one.bytes > budget * (isNewest ? 1 : KEPT_SHARE)) continue;
    kept.set(one.id, one.bytes);
    bytes += one.bytes;
  }

  const evicted = past.filter(({ id, isFound }) => isFound && !kept.has(id)).map(({ path }) => path);
  if (evicted.length) state.evicted = [...new Set(evicted)].slice(0, 100);
  if (steps.length < all.length) rewriteLog(store, state, steps);
  state.usage = { bytes, swept: now };
  state.sessions = state.sessions.filter(({ lastSeen }) => now - lastSeen <= Math.max(limits.keep, 86_400_000));
  writeState(store, state);
  const lists = state.trees.map(({ list }) => list);
  const unused = [
    ...namesIn(store.path(CONTENT)).filter((id) => !kept.has(id)).map((id) => `${CONTENT}/${id}`),
    ...namesIn(store.path("journal")).filter((name) => /^list-|\.tmp$/.test(name) && !lists.includes(name))
      .map((name) => `journal/${name}`),
  ];
  for (const name of unused) ifPresent(() => Deno.removeSync(`${store.dir}/${name}`));
}

/**
 * A version's rank is the room that its path takes with it. So every file keeps its first share before any keeps a
 * second, and a large file's history goes before a small file's only copy. Within a path, what the agent found there
 * comes before what it wrote itself, and then the newer before the older.
 */
function pastVersions(steps: Step[]): Past[] {
  const byPath = new Map<string, Omit<Past, "rank">[]>(), written = new Set<string>();
  for (const { by, time, changes } of steps) {
    for (const { path, before, after } of changes) {
      for (const version of [before, after].filter((one) => one?.held === "journal")) {
        const { id, size } = version!, isFound = version === before && by !== "person" && !written.has(id);
        if (!byPath.has(path)) byPath.set(path, []);
        byPath.get(path)!.push({ id, path, bytes: diskSize(size), time, isFound });
      }
      if (after && by === "agent") written.add(after.id);
    }
  }
  const past = new Map<string, Past>();
  for (const versions of byPath.values()) {
    const counted = new Set<string>();
    let rank = 0;
    for (const one of versions.sort((a, b) => Number(b.isFound) - Number(a.isFound) || b.time - a.time)) {
      if (counted.has(one.id)) continue;
      // Among files' first versions, the newer stays.
      if (counted.size) rank += one.bytes;
      counted.add(one.id);
      if (rank < (past.get(one.id)?.rank ?? Infinity)) past.set(one.id, { ...one, rank });
    }
  }
  return [...past.values()];
}
