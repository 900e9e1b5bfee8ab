import { sha256 } from "../base/hash.ts";
import { isRecord } from "../base/json.ts";
import type { Format, Store } from "../ledger/store.ts";
import type { Baseline } from "./baseline.ts";
import type { Check, Severity } from "./policy.ts";

/** How many tests a run reported. */
export interface Counts {
  /** Those that ran and passed. */
  passed: number;
  /** Those that ran and failed. */
  failed: number;
  /** Those that were skipped, ignored or filtered out. */
  skipped: number;
}

/** What one run of a check came to. */
export interface RunOutcome {
  /** `unverified` when the run shows neither that the content is good nor that it is bad. */
  verdict: "pass" | "fail" | "unverified";
  /** Why, as a clause: `2 of 40 tests failed`. */
  reason: string;
  /** Its tests, when it reported any. */
  tests?: Counts;
  /** The names of the tests that failed. */
  failures?: string[];
  /** A review's findings, counted by level. */
  findings?: Partial<Record<Severity, number>>;
  /** What a person could accept to turn it into a pass, and the baseline that would then hold. */
  waiver?: { kind: "tests" | "failures"; objections: string[]; baseline: Baseline };
}

/** What the new and changed tests did on the code from before the change. */
export interface NewTests {
  /** The commit whose code that is. */
  base: string;
  /** Those that failed there, and pass now. */
  failedBefore: string[];
  /** What was seen, as a clause: `they pass there too`. */
  note: string;
}

/** The record of one run of a check on some content. */
export interface Receipt extends RunOutcome {
  /** The check's name. */
  check: string;
  /** The check as the policy gave it. */
  definition: Check;
  /** The hash of what its command resolved to. */
  task: string;
  /** Stands for its inputs. */
  fingerprint: string;
  /** What it ran on, such as `the working tree`. */
  content: string;
  /** When it ended, in milliseconds since 1970. */
  at: number;
  /** How long it ran, in milliseconds. */
  ms: number;
  /** Absent when it did not end by itself. */
  exitCode?: number;
  /** The end of its output, with secrets redacted. */
  tail: string;
  /** With the check's `newTests`, where code has changed. */
  newTests?: NewTests;
}

const KEPT = 20;
const FORMAT: Format<{ receipts: Receipt[]; seal: string }> = {
  version: 1,
  accepts: ({ receipts, seal }) => Array.isArray(receipts) && receipts.every(isRecord) && typeof seal === "string",
};
const KEY_FORMAT: Format<{ key: string }> = { version: 1, accepts: ({ key }) => typeof key === "string" };

/** A check's name as that of a file, whatever characters and letter case it has. */
export async function fileNameOf(check: string): Promise<string> {
  return /^[a-z0-9][a-z0-9-]*$/.test(check) ? check : `_${(await sha256(check)).slice(0, 24)}`;
}

/** Tells gatekit's own receipts from ones that were written, edited or copied by hand. It is no secret from a program. */
function sealOf(key: string | undefined, check: string, receipts: Receipt[]): Promise<string> {
  return sha256(JSON.stringify([key, check, receipts]));
}

/** A check's receipts, newest first. `damaged` when there is a file that gatekit did not write so. */
export async function readReceipts(store: Store, check: string): Promise<{ receipts: Receipt[]; damaged: boolean }> {
  const name = `receipts/${await fileNameOf(check)}.json`;
  const problems = store.problems.length;
  const stored = store.read(name, FORMAT);
  if (!stored) return { receipts: [], damaged: store.problems.length > problems };
  const key = store.read("seal.json", KEY_FORMAT)?.key;
  const isSealed = key !== undefined && stored.seal === await sealOf(key, check, stored.receipts);
  return { receipts: isSealed ? stored.receipts : [], damaged: !isSealed };
}

/** Whether a receipt is about this definition, task and content. How long a pass holds is no part of that. */
export function isAbout(receipt: Receipt, other: Pick<Receipt, "definition" | "task" | "fingerprint">): boolean {
  const meaning = ({ run, cwd, inputs, env, tests, report, findings, newTests }: Check) =>
    JSON.stringify([run, cwd, inputs, env, tests, report, findings, Boolean(newTests)]);
  return receipt.fingerprint === other.fingerprint && receipt.task === other.task &&
    meaning(receipt.definition) === meaning(other.definition);
}

/** Keeps a receipt in place of any earlier one about the same content. The caller holds the store's lock. */
export async function saveReceipt(store: Store, receipt: Receipt): Promise<void> {
  const earlier = (await readReceipts(store, receipt.check)).receipts.filter((old) => !isAbout(old, receipt));
  let key = store.read("seal.json", KEY_FORMAT)?.key;
  if (!key) store.write("seal.json", KEY_FORMAT, { key: key = crypto.randomUUID() });
  // A long run of failures must not push out the passes that taking an edit back would make good again.
  const all = [receipt, ...earlier];
  const kept = [true, false].flatMap((passed) =>
    all.filter((one) => (one.verdict === "pass") === passed).slice(0, KEPT)
  );
  const receipts = all.filter((one) => kept.includes(one));
  const seal = await sealOf(key, receipt.check, receipts);
  store.write(`receipts/${await fileNameOf(receipt.check)}.json`, FORMAT, { receipts, seal });
}
