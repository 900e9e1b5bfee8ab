import { basename } from "../../base/path.ts";
import type { FileVersion } from "../../git/paths.ts";
import type { Project } from "../../ledger/project.ts";
import { redact } from "../../ledger/redact.ts";
import { type Baseline, baselineFor, keepBaseline, relaxedFor, testFilesOf } from "../baseline.ts";
import { committedContent, type Content, workingContent } from "../content.ts";
import { differingPaths, fingerprintOf, inputsOf } from "../inputs.ts";
import { readTests } from "../output/tests.ts";
import { taskOf } from "../pins.ts";
import type { Check, Contract } from "../policy.ts";
import { type Receipt, type RunOutcome, saveReceipt } from "../receipt.ts";
import { resolveTask } from "../task.ts";
import { quoted } from "../words.ts";
import { type Attempt, attempt, type Site } from "./attempt.ts";
import { judgeReview } from "./review_verdict.ts";
import type { Target } from "./target.ts";
import { judgeTests, type TestRun } from "./test_verdict.ts";

/** What one check is run with. */
export interface Job extends Pick<Site, "signal" | "onOutput"> {
  project: Project;
  policy: Contract;
  target: Target;
  /** Hold the check to this content's test files in place of the stored baseline, and store nothing. */
  base?: Content;
}

/** Runs one check on `content`, judges the run and keeps its receipt. */
export async function runCheck(name: string, content: Content, job: Job): Promise<Receipt> {
  const { project, policy, base } = job;
  const check = policy.checks[name];
  const task = base ? await resolveTask(check, content) : (await taskOf(project, name, check, content)).task;
  const fingerprint = await fingerprintOf(check, policy, content);
  const site = await job.target.site();
  const inputs = () => inputsOf(check, policy, workingContent(site));
  const listing = inputsOf(check, policy, content);
  const run = await attempt(check, { ...job, root: site.root, inputs }, site === project ? listing : inputs());

  const newTests = check.newTests && !("spoiled" in run) && !run.exitCode
    ? await (await import("../weakened/new_tests.ts")).tryNewTests(name, content, job)
    : undefined;

  const conclude = () => {
    const stored = base ? undefined : baselineFor(project, name, check, content);
    const relaxed = stored && site !== project
      ? relaxedFor(content, stored, testFilesOf(inputsOf(check, policy, workingContent(project))))
      : undefined;
    const { outcome, baseline } = judge(name, run, content, listing, job, relaxed ? relaxed.before : stored);
    const { ms, tail, exitCode } = run;
    const hint = outcome.verdict === "pass" || outcome.waiver?.kind === "tests"
      ? ""
      : lackingHint(job.target.lacks(), tail);
    const subject = { check: name, definition: check, task: task.hash, fingerprint, content: content.label };
    return {
      baseline: relaxed ? undefined : baseline,
      receipt: {
        ...subject,
        ...outcome,
        reason: redact(outcome.reason + hint),
        at: Date.now(),
        ms,
        exitCode,
        tail,
        newTests,
      },
    };
  };
  if (base) return conclude().receipt;
  return project.store.locked(async () => {
    const { receipt, baseline } = conclude();
    if (baseline) keepBaseline(project, name, check, baseline);
    await saveReceipt(project.store, receipt);
    return receipt;
  });
}

/** Why a check that passes on disk can fail in a checkout. What its output names comes first. */
function lackingHint(lacks: string[], output: string): string {
  if (!lacks.length) return "";
  const named = lacks.filter((path) => output.includes(basename(path).replace(/(?<=.)\.\w+$/, "")));
  return `. It ran in a clean checkout, without ${quoted(named.length ? named : lacks, 3)}, which git ignores. ` +
    "If it needs generated files, set aside what is not part of this content (`git stash --keep-index`), so that it " +
    "runs in the working tree, or have the check build them";
}

function judge(
  name: string,
  run: Attempt,
  content: Content,
  listing: FileVersion[],
  { project, policy, base }: Job,
  stored: Baseline | undefined,
): { outcome: RunOutcome; baseline?: Baseline } {
  const check = policy.checks[name];
  if ("spoiled" in run) return { outcome: { verdict: "unverified", reason: run.spoiled } };
  const { exitCode, text } = run;
  if (check.findings) return { outcome: judgeReview(check.findings, text, exitCode) };
  const report = check.tests === false ? undefined : readTests(text);
  const expectsTests = check.tests ?? check.report !== undefined;
  if (check.tests === false || !(report || expectsTests || stored || isNamedAsTests(name, check))) {
    return {
      outcome: exitCode
        ? { verdict: "fail", reason: `it exited with ${exitCode}` }
        : { verdict: "pass", reason: "it passed" },
    };
  }
  const { repo, commit, branch = "HEAD" } = content;
  const committed = base ?? (repo && commit ? committedContent(repo, commit) : undefined);
  const earlier = committed ? inputsOf(check, policy, committed) : listing;
  const origin = { root: project.root, branch, commit, clean: !differingPaths(earlier, listing).length };
  const tests: TestRun = { exitCode, report, expectsTests, files: testFilesOf(listing), origin };
  // Before the first run, the commit is all that tells which test files there were.
  const first = { total: 0, skipped: 0, skips: [], failing: [], hasPassed: false };
  const { outcome, baseline } = judgeTests(tests, stored ?? { ...first, files: testFilesOf(earlier), origin });
  const isCommitted = JSON.stringify(tests.files) === JSON.stringify(testFilesOf(earlier));
  const before = stored?.uncommitted && stored.origin.commit === commit
    ? stored.uncommitted.before
    : stored && { ...stored, uncommitted: undefined };
  return { outcome, baseline: baseline && { ...baseline, uncommitted: isCommitted ? undefined : { before } } };
}

/** A suite whose output gatekit cannot count still has its files watched. */
function isNamedAsTests(name: string, { run }: Check): boolean {
  return !name.includes("#") &&
    /(^|[^a-z])(tests?|specs?|e2e)($|[^a-z])/i.test(`${name} ${run.split(" ", 3).join(" ")}`);
}
