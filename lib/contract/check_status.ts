import { ago, formatDuration } from "../base/duration.ts";
import type { Project } from "../ledger/project.ts";
import type { Weakening } from "../weakening/finding.ts";
import { type Content, workingContent } from "./content.ts";
import { fingerprintOf } from "./inputs.ts";
import { taskOf } from "./pins.ts";
import type { Check, Contract, Requirement } from "./policy.ts";
import { isAbout, readReceipts, type Receipt } from "./receipt.ts";
import { isRunning } from "./running.ts";
import { changedParts, resolveTask, type Task } from "./task.ts";
import { quoted } from "./words.ts";

/** The status of a check on some content. */
export interface CheckStatus {
  /** The check's name. */
  check: string;
  /** Only `fresh` is evidence. */
  state: "fresh" | "stale" | "missing" | "failed" | "unverified" | "running";
  /** Why, as a clause: `its inputs have changed since it last ran`. */
  reason: string;
  /** Stands for the inputs that were judged. */
  fingerprint: string;
  /** The hash of what the check's command resolves to there. */
  task: string;
  /** The receipt about this content, if there is one. */
  receipt?: Receipt;
  /** The words after `approve` by which a person can accept what keeps it unverified. */
  approval?: string[];
  /** What keeps it unverified although it passed. */
  weakenings?: Weakening[];
}

/** The same for two contents when a run of the check on one would speak for the other. */
export async function runKeyOf(check: Check, policy: Contract, content: Content, task?: Task): Promise<string> {
  return `${await fingerprintOf(check, policy, content)}:${(task ?? await resolveTask(check, content)).hash}`;
}

/** The status of a check on `content`, by default what is on disk. It runs and changes nothing, so a hook can call it. */
export async function checkStatus(
  project: Project,
  policy: Contract,
  wanted: string | Requirement,
  content: Content = workingContent(project),
): Promise<CheckStatus> {
  const requirement = typeof wanted === "string" ? { check: wanted } : wanted;
  const status = await recordedStatus(project, policy, requirement, content);
  if (status.state === "fresh") {
    return (await import("./weakened/hold.ts")).unlessWeakened(project, policy, status, content);
  }
  if (!await isRunning(project.store, status.check)) return status;
  return { ...status, state: "running", reason: "a run is in progress", receipt: undefined, approval: undefined };
}

/** As `checkStatus`, by the receipts alone: a run in progress is not looked for. */
export async function recordedStatus(
  project: Project,
  policy: Contract,
  { check: name, within = Infinity }: Requirement,
  content: Content,
): Promise<CheckStatus> {
  const definition = policy.checks[name];
  const fingerprint = await fingerprintOf(definition, policy, content);
  const { task, changedFrom } = await taskOf(project, name, definition, content);
  const subject = { check: name, fingerprint, task: task.hash };
  if (changedFrom) {
    const reason = `its task has changed since it was approved (${quoted(changedParts(changedFrom, task))})`;
    return { ...subject, state: "unverified", reason, approval: ["task", name] };
  }
  const { receipts, damaged } = await readReceipts(project.store, name);
  const receipt = receipts.find((one) => isAbout(one, { ...subject, definition }));
  if (damaged) return { ...subject, state: "missing", reason: "its receipt is damaged, or was not written by gatekit" };
  if (!receipts.length) return { ...subject, state: "missing", reason: "gatekit has not run it" };
  if (!receipt) {
    const what = receipts[0].fingerprint === fingerprint ? "its command has" : "its inputs have";
    return { ...subject, state: "stale", reason: `${what} changed since it last ran, ${ago(receipts[0].at)}` };
  }
  return { ...subject, receipt, ...stateOf(receipt, Math.min(within, definition.expires ?? Infinity)) };
}

/** What a receipt shows of the content that it is about, where a pass holds for `limit` milliseconds. */
export function stateOf(receipt: Receipt, limit = Infinity): Pick<CheckStatus, "state" | "reason" | "approval"> {
  const { verdict, reason, waiver, check, at } = receipt;
  if (verdict === "fail") return { state: "failed", reason };
  if (verdict === "unverified") return { state: "unverified", reason, approval: waiver && [waiver.kind, check] };
  const age = Date.now() - at;
  // A pass from the future would outlast its limit.
  if (limit === Infinity || (age >= -1000 && age <= limit)) {
    return { state: "fresh", reason: reason + proofOf(receipt) };
  }
  return { state: "stale", reason: `it passed ${ago(at)}, and a pass holds for ${formatDuration(limit)}` };
}

function proofOf({ newTests }: Receipt): string {
  if (!newTests) return "";
  const names = newTests.failedBefore;
  return `, and ${names.length ? quoted(names) : "no new test"} failed on the code from before`;
}
