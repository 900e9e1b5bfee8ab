import { lstat } from "../../../lib/base/files.ts";
import { sha256 } from "../../../lib/base/hash.ts";
import { basename, dirname } from "../../../lib/base/path.ts";
import { locateRepo } from "../../../lib/git/locate.ts";
import { MODE } from "../../../lib/git/paths.ts";
import type { Timeline } from "../../../lib/simulate/timeline.ts";
import type { SurvivingCopies } from "./surviving_copies.ts";
import { type ForeignContent, hashOf, type OwnWork, recordOf, type Written } from "./own_work.ts";
import type { JudgedCall } from "./judged_call.ts";
import { isToolMade } from "../../../lib/journal/worth.ts";

/** Whether all that a file holds beyond what is kept elsewhere is the agent's own work from this session. */
export async function holdsOnlyOwnWork(
  path: string,
  { own, isProduct }: JudgedCall,
  timeline: Timeline,
  survivors: SurvivingCopies,
): Promise<boolean> {
  const isKept = async ({ path, hash, times }: ForeignContent) => {
    if (times && await isProduct?.(path, times)) return true;
    if (survivors.hasPath(path) && await hashOf(path) === hash) return true;
    for (const [copy, { left }] of Object.entries(own?.files ?? {})) {
      if (left.includes(hash) && survivors.hasPath(copy) && await hashOf(copy) === hash) return true;
    }
    return await isInRepository(path, hash, timeline, survivors);
  };
  const written = await recordOf(own, path) ?? await recordBeforeMove(own, path);
  if (!written) {
    const holdsOthers = own?.files[path]?.sources.length;
    return !holdsOthers && !!await isProduct?.(path);
  }
  for (const source of written.sources) {
    const isCopy = source.path !== path && written.left.includes(await hashOf(source.path) ?? "");
    if (isCopy && survivors.hasPath(source.path)) return true;
  }
  return (await Promise.all(written.sources.map(isKept))).every(Boolean);
}

/** Whether git still holds the version of a file that has this hash, or a tool can make it again. */
async function isInRepository(
  path: string,
  hash: string,
  timeline: Timeline,
  survivors: SurvivingCopies,
): Promise<boolean> {
  const tree = locateRepo(dirname(path));
  if (!tree) return false;
  const state = timeline.stateOf(tree), relative = state.repo.relative(path);
  if (isToolMade(relative)) return true;
  for (const content of [state.graph.filesOf(state.repo.head()).get(relative), state.storedIndex.get(relative)]) {
    if (!content || content.mode === MODE.submodule || !survivors.inGit(state, relative, content.id)) continue;
    const blob = state.repo.objects.read(content.id).data.slice();
    const withCrlf = () => new TextDecoder("utf-8", { ignoreBOM: true }).decode(blob).replace(/\r?\n/g, "\r\n");
    if (await sha256(blob) === hash || await sha256(withCrlf()) === hash) return true;
  }
  return false;
}

/** The record of a file whose folder has been moved since. */
async function recordBeforeMove(own: OwnWork | undefined, path: string): Promise<Written | undefined> {
  const gone = Object.entries(own?.files ?? {}).filter(([old]) => basename(old) === basename(path) && !lstat(old));
  const hash = gone.length && await hashOf(path);
  return gone.find(([, { left }]) => hash && left.includes(hash))?.[1];
}

/** Whether the agent made a copy of a file earlier in the session, which is still whole and outlasts this call. */
export async function isBackedUp(path: string, own: OwnWork | undefined, survivors: SurvivingCopies): Promise<boolean> {
  const copies = Object.entries(own?.files ?? {})
    .filter(([copy, { sources }]) => copy !== path && sources.some((source) => source.path === path));
  for (const [copy] of copies) if (survivors.hasPath(copy) && await hashOf(copy) === await hashOf(path)) return true;
  return false;
}
