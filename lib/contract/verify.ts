import { appendEntry } from "../ledger/append.ts";
import type { Project } from "../ledger/project.ts";
import { checkNamed } from "./check_named.ts";
import type { Content } from "./content.ts";
import { fingerprintOf } from "./inputs.ts";
import { checksNamed, withPackages } from "./packages.ts";
import { keepPin } from "./pins.ts";
import { ACTS, type Contract, type Requirement } from "./policy.ts";
import { mirrorRecords } from "./record.ts";
import type { Job } from "./run/run_check.ts";
import { noteFilters, openTarget, type Selection } from "./run/target.ts";
import { claimRun } from "./running.ts";
import { type CheckStatus, recordedStatus, stateOf } from "./check_status.ts";
import { changedParts, resolveTask } from "./task.ts";
import { keepExamined } from "./weakened/examine.ts";
import { unlessWeakened } from "./weakened/hold.ts";
import { quoted } from "./words.ts";

/** What to verify, and how. */
export interface VerifyRequest extends Selection {
  /** The checks, by default all. Those that they need are run too. */
  checks?: (string | Requirement)[];
  /** Run them one after the other, and stop at the first that does not pass. */
  inOrder?: boolean;
  /** Run them even if they have passed on this content. */
  force?: boolean;
  /** Join a run that is in progress, and take its result. */
  wait?: boolean;
  /** How many may run side by side. 4 by default. */
  jobs?: number;
  /** Hold tasks and test files to this content, and neither use nor keep receipts, pins or baselines. */
  base?: Content;
  /** Ends the runs. They are then unverified. */
  signal?: AbortSignal;
  /** Hears that a check starts, waits for another run, or prints. */
  onProgress?(check: string, step: "start" | "wait" | "output", text?: string): void;
  /** Hears of each result as it comes. */
  onResult?(result: Verified): void;
}

/** The status of a check after `verifyChecks`. */
export interface Verified extends CheckStatus {
  /** False when a receipt was reused, or the check could not start. */
  ran: boolean;
}

/** Runs checks, keeps their receipts and records the run in the ledger. It prints nothing. */
export async function verifyChecks(
  project: Project,
  written: Contract,
  options: VerifyRequest = {},
): Promise<Verified[]> {
  await noteFilters(project);
  await using target = openTarget(project, options);
  const policy = await withPackages(project, written, target.content(), options.base);
  const names = (options.checks ?? Object.keys(policy.checks)).map((one) => typeof one === "string" ? one : one.check);
  const order = withNeeds(policy, names.flatMap((name) => checksNamed(policy, name)));
  const halt = new AbortController();
  const signal = AbortSignal.any([halt.signal, ...options.signal ? [options.signal] : []]);
  const inTurn = limiter(options.jobs ?? 4);
  const pending = new Map<string, Promise<Verified>>();

  async function settle(name: string, after: string[]): Promise<Verified> {
    const unmet = (await Promise.all(after.map((other) => pending.get(other)!))).find(({ state }) => state !== "fresh");
    const onOutput = (text: string) => options.onProgress?.(name, "output", text);
    const job = { project, policy, target, base: options.base, signal, onOutput };
    const result = unmet ? notRun(name, `it was not run, since "${unmet.check}" has not passed`) : await unlessWeakened(
      project,
      policy,
      await inTurn(() => verifyOne(name, job, options)),
      target.content(),
      options.base,
    );
    options.onResult?.(result);
    return result;
  }

  for (const name of order) {
    const result = settle(name, [
      ...policy.checks[name].needs ?? [],
      ...options.inOrder ? before(name, order, policy) : [],
    ]);
    result.catch(() => halt.abort());
    pending.set(name, result);
  }
  await Promise.allSettled(pending.values());
  const results = await Promise.all(pending.values());
  // One check can change the inputs of another that has already passed.
  const content = target.content();
  for (const result of results.filter(({ state }) => state === "fresh")) {
    if (result.fingerprint === await fingerprintOf(policy.checks[result.check], policy, content)) continue;
    Object.assign(result, { state: "stale", reason: "its inputs changed while other checks ran" });
    options.onResult?.(result);
  }
  if (!options.base && results.length) await record(project, results, content);
  return results;
}

/** The checks, each after those that it needs. */
function withNeeds(policy: Contract, names: string[]): string[] {
  const order = new Set<string>();
  const add = (name: string) => {
    if (order.has(name)) return;
    checkNamed(policy, name).needs?.forEach(add);
    order.add(name);
  };
  names.forEach(add);
  return [...order];
}

/** The checks that come before one in order. The packages of one entry run side by side. */
function before(name: string, order: string[], { groups = {} }: Contract): string[] {
  const siblings = Object.values(groups).find((names) => names.includes(name)) ?? [];
  return order.slice(0, order.indexOf(name)).filter((other) => !siblings.includes(other));
}

function notRun(check: string, reason: string, state: CheckStatus["state"] = "unverified"): Verified {
  return { check, state, reason, fingerprint: "", task: "", ran: false };
}

async function verifyOne(
  name: string,
  job: Job,
  { force, wait, checks = [], onProgress }: VerifyRequest,
): Promise<Verified> {
  const { project, policy, target, base, signal } = job;
  const asked = Date.now();
  let hasWaited = false;
  using claim = await claimRun(project.store, name, () => {
    if (wait && !hasWaited) onProgress?.(name, "wait");
    return hasWaited = Boolean(wait) && !signal?.aborted;
  });
  if (signal?.aborted) return notRun(name, "it was interrupted before it started");
  if (!claim) return notRun(name, "another verify is running it", "running");

  const content = target.content();
  if (base) {
    const [approved, task] = await Promise.all([base, content].map((one) => resolveTask(policy.checks[name], one)));
    if (approved.hash !== task.hash) {
      return notRun(name, `its task differs from that of ${base.label} (${quoted(changedParts(approved, task))})`);
    }
  } else {
    await keepPin(project, name, policy.checks[name], content);
    // A pass that is too old for any act is run again, so that `verify` is always the remedy.
    const limits = [
      ...ACTS.flatMap((act) => policy.require[act] ?? []),
      ...checks.filter((one) => typeof one !== "string"),
    ];
    const within = Math.min(...limits.map(({ check, within }) => check === name && within || Infinity));
    const status = await recordedStatus(project, policy, { check: name, within }, content);
    const isJoined = hasWaited && (status.receipt?.at ?? 0) >= asked;
    if (isJoined || status.approval?.[0] === "task" || (status.state === "fresh" && !force)) {
      return { ...status, ran: false };
    }
  }
  onProgress?.(name, "start");
  // A receipt that is still fresh needs none of the readers of output.
  const { runCheck } = await import("./run/run_check.ts");
  const receipt = await runCheck(name, content, job);
  return { check: name, ...stateOf(receipt), fingerprint: receipt.fingerprint, task: receipt.task, receipt, ran: true };
}

function limiter(most: number): <Result>(work: () => Promise<Result>) => Promise<Result> {
  const queue: (() => void)[] = [];
  let free = most;
  return async (work) => {
    if (free-- <= 0) await new Promise<void>((resume) => queue.push(resume));
    try {
      return await work();
    } finally {
      free++;
      queue.shift()?.();
    }
  };
}

function record(project: Project, results: Verified[], { label }: Content): Promise<void> {
  const facts = results.map(({ check, state, reason, fingerprint, ran, receipt }) => ({
    gate: "verify",
    kind: "check",
    summary: `${check}: ${reason}`,
    data: {
      check,
      state,
      content: label,
      fingerprint,
      ran,
      ms: receipt?.ms,
      tests: receipt?.tests,
      findings: receipt?.findings,
    },
  }));
  return project.store.locked(() => {
    mirrorRecords(project);
    keepExamined(project);
    appendEntry(project.store, { event: "verify", decision: "pass", facts });
  });
}
