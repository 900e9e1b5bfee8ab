import { isWithin, relativeTo, resolvePath } from "../../../lib/base/path.ts";

/** Where a call runs. All paths are absolute. */
export interface CallFolders {
  /** The project's working trees. */
  roots: string[];
  home?: string;
  tmp?: string;
  /** What hosts give their agents to write in, from the home folder. */
  hostScratch?: RegExp[];
}

const TEMPORARY = ["/tmp", "/var/tmp", "/dev/shm", "/private/tmp", "/private/var/tmp"];
const USER_TEMPORARY =
  /^((\/private)?\/var\/folders\/[^/]+\/[^/]+\/T|\w:\/(Windows|Users\/[^/]+\/AppData\/Local)\/Temp)(?=\/)/i;
/** Caches beneath the home folder. */
const HOME_SCRATCH = new RegExp(
  "^(\\.cache|Library/Caches|Library/Developer/Xcode/DerivedData|AppData/Local/npm-cache|\\.npm|\\.pnpm-store|" +
    "\\.(yarn|bun/install)/cache|\\.gradle/caches|\\.m2/repository|\\.cargo/registry|go/pkg/mod)(/|$)",
);

/** Whether a path is part of the project, disposable, or someone else's. */
export function placeOf(
  path: string,
  { roots, home, tmp, hostScratch = [] }: CallFolders,
): "project" | "scratch" | "outside" {
  if (roots.some((root) => isWithin(root, path))) return "project";
  const kept = [...roots, ...home ? [home] : []];
  if (kept.some((dir) => isWithin(path, dir))) return "outside";
  const folders = [...TEMPORARY, tmp, USER_TEMPORARY.exec(path)?.[0]]
    .filter((dir) => dir && dir !== path && isWithin(dir, path)) as string[];
  // When the project or the home folder is itself under a temporary folder, its neighbours there are not disposable.
  const isDisposable = (dir: string) => {
    const top = resolvePath(dir, relativeTo(dir, path).split("/")[0]);
    return !kept.some((precious) => isWithin(top, precious));
  };
  if (folders.some(isDisposable)) return "scratch";
  return home && [HOME_SCRATCH, ...hostScratch].some((place) => place.test(relativeTo(home, path)))
    ? "scratch"
    : "outside";
}
