import type { FileVersion } from "../../git/paths.ts";
import { type Baseline, mayHoldTests, NO_TESTS, shortId, testFilesOf } from "../baseline.ts";
import { baselineFor, knownFailures, relaxedFor } from "../baseline_history.ts";
import { committedContent, type Content, workingContent } from "../content.ts";
import { differingPaths, inputsOf, inputTest } from "../inputs.ts";
import { readTests } from "../output/tests.ts";
import type { Check } from "../policy.ts";
import type { RunOutcome } from "../receipt.ts";
import { forkPoint } from "../remote.ts";
import { examine } from "../weakened/examine.ts";
import { withoutRetired } from "../weakened/retired.ts";
import { ownTests, raisedBy, withoutOwn } from "./own_tests.ts";
import type { Job } from "./run_check.ts";
import { judgeTests } from "./test_verdict.ts";

/** Of the uncommitted files that hold tests, this many tell in which commit they ended up. */
const MAX_NOTED = 20;

/** Judges a run of a check that is no review, and gives the baseline to keep, if any. */
export async function testsOutcome(
  name: string,
  { exitCode, text }: { exitCode: number; text: string },
  content: Content,
  { project, policy, base, target }: Job,
): Promise<{ outcome: RunOutcome; baseline?: Baseline }> {
  const check = policy.checks[name], isOnDisk = await target.site() === project;
  const report = check.tests === false ? undefined : readTests(text);
  const expectsTests = check.tests ?? check.report !== undefined;
  const found = base ? undefined : baselineFor(project, name, check, content);
  if (check.tests === false || !(report || expectsTests || found || isNamedAsTests(name, check))) {
    const reason = exitCode ? `it exited with ${exitCode}` : "it passed";
    return { outcome: { verdict: exitCode ? "fail" : "pass", reason } };
  }
  // A package's check runs its own tests, and not those of the packages that it depends on.
  const listed = (one: Content) =>
    inputsOf(check, policy, one).filter(({ path }) => !check.covers || !check.cwd || path.startsWith(`${check.cwd}/`));
  const { repo, commit, branch } = content, listing = listed(content), files = testFilesOf(listing);
  const at = (id: string) => listed(committedContent(repo!, id));
  const origin = originOf(project.root, content, repo && commit ? at(commit) : listing, listing);
  const relaxed = found && !isOnDisk ? relaxedFor(found, testFilesOf(listed(workingContent(project)))) : undefined;
  const stored = relaxed ? relaxed.before : found;
  // Before the first run, the place where the branch forked is all that tells which test files there were.
  const first = (): Baseline => ({
    ...NO_TESTS,
    files: testFilesOf(base ? listed(base) : repo && commit ? at(forkPoint(repo, commit, branch)) : listing),
    known: base ? undefined : knownFailures(project, name, check),
    origin,
  });
  const before = stored ?? first(), own = base ? undefined : await ownTests(project, content);
  const texts = () => listing.filter(({ path }) => mayHoldTests(path)).map(({ path }) => content.read(path) ?? "");
  const run = { exitCode, report, expectsTests, files, origin, texts, isOwn: own?.made, isPackage: !!check.covers };
  const asked = withoutRetired(
    withoutOwn(before, files, own),
    await examine(project, content, base),
    listing,
    inputTest(check, policy),
  );
  const { outcome, baseline } = judgeTests(run, asked);
  if (!baseline || relaxed) return { outcome };

  const withoutUncommitted = stored?.uncommitted && stored.origin.commit === commit
    ? stored.uncommitted.before
    : stored && { ...stored, uncommitted: undefined };
  const uncommitted = Object.keys(origin.tests!).length ? { before: withoutUncommitted } : undefined;
  return { outcome, baseline: { ...baseline, uncommitted, raisedBy: raisedBy(stored, before, baseline, own) } };
}

function originOf(root: string, { branch = "HEAD", commit }: Content, committed: FileVersion[], now: FileVersion[]) {
  const changed = differingPaths(committed, now);
  const tests = changed.filter(mayHoldTests).slice(0, MAX_NOTED)
    .map((path) => [path, shortId(now.find((file) => file.path === path)?.id)]);
  return {
    root,
    branch,
    commit,
    clean: !changed.length,
    tests: Object.fromEntries(tests),
  } satisfies Baseline["origin"];
}

/** A suite whose output gatekit cannot count still has its files watched. */
function isNamedAsTests(name: string, { run }: Check): boolean {
  return !name.includes("#") &&
    /(^|[^a-z])(tests?|specs?|e2e)($|[^a-z])/i.test(`${name.split("@")[0]} ${run.split(" ", 3).join(" ")}`);
}
