import { basename } from "../../base/path.ts";
import type { Project } from "../../ledger/project.ts";
import { redact } from "../../ledger/redact.ts";
import { type Baseline, keepBaseline } from "../baseline.ts";
import { type Content, workingContent } from "../content.ts";
import { fingerprintOf, inputsOf } from "../inputs.ts";
import { taskOf } from "../pins.ts";
import type { Contract } from "../policy.ts";
import { type Receipt, type RunOutcome, saveReceipt } from "../receipt.ts";
import { resolveTask } from "../task.ts";
import { quoted } from "../words.ts";
import { type Attempt, attempt, type Site } from "./attempt.ts";
import { judgeReview } from "./review_verdict.ts";
import type { Target } from "./target.ts";
import { testsOutcome } from "./tests_outcome.ts";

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

  const conclude = async () => {
    const { outcome, baseline } = await judge(name, run, content, job);
    const { ms, tail, exitCode } = run;
    const hint = outcome.verdict === "pass" || outcome.waiver?.kind === "tests"
      ? ""
      : lackingHint(job.target.lacks(), tail);
    const subject = { check: name, definition: check, task: task.hash, fingerprint, content: content.label };
    return {
      baseline,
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
  if (base) return (await conclude()).receipt;
  return project.store.locked(async () => {
    const { receipt, baseline } = await conclude();
    if (baseline) keepBaseline(project, name, check, baseline);
    await saveReceipt(project.store, receipt);
    return receipt;
  });
}

async function judge(
  name: string,
  run: Attempt,
  content: Content,
  job: Job,
): Promise<{ outcome: RunOutcome; baseline?: Baseline }> {
  const { findings } = job.policy.checks[name];
  if ("spoiled" in run) return { outcome: { verdict: "unverified", reason: run.spoiled } };
  return findings
    ? { outcome: judgeReview(findings, run.text, run.exitCode) }
    : await testsOutcome(name, run, content, job);
}

/** Why a check that passes on disk can fail in a checkout. What its output names comes first. */
function lackingHint(lacks: string[], output: string): string {
  if (!lacks.length) return "";
  const named = lacks.filter((path) => output.includes(basename(path).replace(/(?<=.)\.\w+$/, "")));
  return `. It ran in a clean checkout, without ${quoted(named.length ? named : lacks, 3)}, which git ignores. ` +
    "If it needs generated files, set aside what is not part of this content (`git stash --keep-index`), so that it " +
    "runs in the working tree, or have the check build them";
}
