import { lstat } from "../base/files.ts";
import { quickHash } from "../base/hash.ts";
import type { RepoLocation } from "../git/locate.ts";

/** A file that changed within this time may change again and keep its stat data. */
const RACY_MS = 20;

/** Changes whenever HEAD, the index, a branch, the stash or the worktrees do. Empty when that cannot be promised. */
export function gitStamp({ gitDir, commonDir }: RepoLocation, folders: readonly string[]): string {
  const shared = ["packed-refs", "logs/refs/stash", "worktrees", "reftable", ...folders].map((name) =>
    `${commonDir}/${name}`
  );
  const now = Date.now(), infos = [`${gitDir}/HEAD`, `${gitDir}/index`, `${gitDir}/reftable`, ...shared].map(lstat);
  const isRacy = infos.some((info) => Math.abs(now - Number(info?.mtime)) < RACY_MS);
  return isRacy ? "" : String(quickHash(infos.map((info) => [info?.ino, info?.size, Number(info?.mtime)]).join()));
}
