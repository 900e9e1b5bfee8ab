import { lstat, namesIn } from "../../../lib/base/files.ts";
import { isWindowsPath, isWithin, resolvePath } from "../../../lib/base/path.ts";
import { locateRepo } from "../../../lib/git/locate.ts";
import type { Write } from "../../../lib/shell/action.ts";
import type { OverwrittenPath } from "../../../lib/simulate/disk.ts";
import { isBackedUp } from "./copies.ts";
import { keepsMostLines } from "./rewrite.ts";
import { FileLosses, holdsFile } from "./file_loss.ts";
import { smallText } from "./surviving_copies.ts";
import { coursesOf, playOut } from "./find_losses.ts";
import { placeOf } from "./places.ts";
import type { JudgedCall } from "./judged_call.ts";
import { isToolMade } from "../../../lib/journal/worth.ts";

const DISKS = /^\/dev\/(r?disk|[shv]d[a-z]|xvd|nvme|mmcblk|md\d|dm-|mapper\/)/;
const SYSTEM = /^\/(s?bin|boot|etc|lib(64)?|usr(\/(s?bin|lib))?|var|System|Library)?$/;

/** The files, folders and disks outside the project that a call would delete or overwrite. */
export async function outsideLosses(call: JudgedCall): Promise<string[]> {
  const lost: string[][] = [];
  for (const course of coursesOf(call)) lost.push(await lostIn(course));
  return [...new Set(lost.flat())];
}

async function lostIn(call: JudgedCall): Promise<string[]> {
  const { actions, deadline, roots } = call;
  const { timeline, survivors } = await playOut(call);
  const isOutside = (path: string) => placeOf(path, call) === "outside";
  const made = actions.filter(({ program }) => program === "mkdir")
    .flatMap(({ argv, cwd }) => argv.slice(1).map((word) => resolvePath(cwd, word)));

  const isOwn = async (path: string): Promise<boolean> => {
    deadline();
    if (!lstat(path)?.isDirectory) {
      return await isBackedUp(call.copies, path, (copy) => survivors.hasPath(copy)) ||
        !!await (await call.ownFor(path)).file(path);
    }
    const filled = namesIn(path).filter((name) => name !== "node_modules" && holdsFile(`${path}/${name}`));
    for (const name of filled) if (!await isOwn(`${path}/${name}`)) return false;
    return filled.length > 0;
  };

  const losesNothing = (overwrite: OverwrittenPath) => {
    const losses = new FileLosses(timeline, survivors, deadline);
    losses.examine([overwrite], roots);
    return losses.isEmpty;
  };

  /** Build output of a neighbouring repository. */
  const isOutput = (overwrite: OverwrittenPath) => {
    const tree = locateRepo(overwrite.path);
    if (!tree || tree.root === call.home || !timeline.stateOf(tree).repo.isIgnored(overwrite.path)) return false;
    return losesNothing(overwrite);
  };

  /** A clone that the agent made, and that holds nothing of its own. */
  const isSpareClone = async (overwrite: OverwrittenPath) =>
    await (await call.ownFor(overwrite.path)).unwatched.madeFile(`${overwrite.path}/.git/config`) &&
    losesNothing(overwrite);

  const isHarmless = async (overwrite: OverwrittenPath) => {
    const { path, deleted, named, action } = overwrite, info = lstat(path);
    if (survivors.hasPath(path) || survivors.isRewritten(path)) return true;
    // A hook under WSL cannot look at the paths of a host on Windows.
    const isOutOfSight = isWindowsPath(path) && Deno.build.os !== "windows";
    if (!info) return !isOutOfSight || made.some((dir) => isWithin(path, dir) || isWithin(dir, path));
    if (!deleted && (!info.isFile || !info.size)) return true;
    const text = call.byFileTool && action.writes.find((write) => write.path === path)?.text;
    if (text && keepsMostLines(smallText(path) ?? "", text)) return true;
    const isNearby = !!call.home && isWithin(call.home, path) &&
      !/\/\.[^/]*\//.test(path.slice(call.home.length));
    return (isNearby && isToolMade(path.slice(call.home!.length))) || isOutput(overwrite) ||
      (named && (await isSpareClone(overwrite) || await isOwn(path)));
  };

  /** Nothing records the modes and owners of a whole home or system folder. */
  const resetsModes = ({ path, modeOnly }: Write) =>
    modeOnly && (SYSTEM.test(path) || (!!call.home && isWithin(path, call.home))) && isOutside(path);

  const lost = actions.flatMap(({ argv, writes, deletes }) => [
    ...writes.filter(({ path, kind }) => kind !== "touch" && DISKS.test(path)),
    // The temporary folder is emptied sooner or later.
    ...deletes.filter(({ path, movedTo }) =>
      movedTo && isOutside(path) && lstat(path) && placeOf(movedTo, call) === "scratch"
    ),
    ...argv.some((word) => /^(-[a-z]*R[a-z]*|--recursive)$/.test(word)) ? writes.filter(resetsModes) : [],
  ]).map(({ path }) => path);
  for (const overwrite of timeline.disk.overwritten) {
    if (!overwrite.byGit && isOutside(overwrite.path) && !await isHarmless(overwrite)) lost.push(overwrite.path);
  }
  return lost;
}
