// A test that went with its code, or into a table, lowers the count of a run. The baseline gives way by as much.
import type { FileVersion } from "../../git/paths.ts";
import type { TestChanges } from "../../weakening/tests/weakened_tests.ts";
import type { Baseline } from "../baseline.ts";

/** What a baseline still asks for. `listing` are the check's inputs now, and `isInput` also knows deleted ones. */
export function withoutRetired(
  baseline: Baseline,
  { retired, weakenings }: TestChanges,
  listing: FileVersion[],
  isInput: (path: string) => boolean,
): Baseline {
  if (!retired.length) return baseline;
  const ids = new Map(listing.map(({ path, id }) => [path, id]));
  // A baseline that was taken after they went has given way already.
  const isCounted = (path: string) =>
    Object.hasOwn(baseline.files, path) ? !ids.get(path)?.startsWith(baseline.files[path]) : path.endsWith(".rs");
  const gone = retired.filter(({ path }) => isInput(path) && isCounted(path));
  const isWhollyRetired = (path: string) =>
    gone.some((test) => test.path === path) && !weakenings.some((one) => one.path === path && one.kind === "test");
  return {
    ...baseline,
    total: Math.max(Math.min(1, baseline.total), gone.reduce((left, { runs }) => left - runs, baseline.total)),
    files: Object.fromEntries(
      Object.entries(baseline.files).filter(([path]) => ids.has(path) || !isWhollyRetired(path)),
    ),
    failing: baseline.failing.filter((reported) => !gone.some(({ name }) => reported.includes(name))),
  };
}
