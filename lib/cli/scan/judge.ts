// Takes a diff through the same rules, secret gates and test of weakened checks as the hook.
import { scanByRule } from "../../../hooks/gates/rules/scan.ts";
import { problemWith } from "../../../hooks/gates/secrets/secret_commit.ts";
import { marksAddedBy } from "../../../hooks/gates/secrets/observed.ts";
import { isExcepted } from "../../../hooks/gates/secrets/options.ts";
import { describe } from "../../../hooks/gates/secrets/wording.ts";
import type { FileChange } from "../../base/change.ts";
import { relativeTo } from "../../base/path.ts";
import { responseTo } from "../../contract/policy.ts";
import { notAccepted } from "../../contract/weakened/accepted.ts";
import { eventContext } from "../../engine/context.ts";
import type { EventContext } from "../../engine/gate.ts";
import type { Project } from "../../ledger/project.ts";
import { redact } from "../../ledger/redact.ts";
import { newSession } from "../../ledger/session.ts";
import { readGrants } from "../../policy/grants.ts";
import { settingOf } from "../../policy/modes.ts";
import type { PolicyInForce } from "../../policy/policy.ts";
import { type Mode, MODES } from "../../schema/mode.ts";
import { secretsInText } from "../../secrets/files.ts";
import { findWeakenings } from "../../weakening/find_weakenings.ts";
import type { Diff } from "./diff.ts";

/** One thing that a scan found. Only an error fails it. */
export interface ScanFinding {
  gate: string;
  level: "error" | "warning";
  /** From the root. A finding on a commit message has none. */
  path?: string;
  line?: number;
  commit?: string;
  cause: string;
  next: string;
}

/** By what a diff is judged. */
export interface Standard {
  project: Project;
  inForce: PolicyInForce;
  /** The pauses and approvals of this checkout count, as they do not in CI. */
  isLocal: boolean;
  /** A weakening that keeps a check unverified is only a warning, since the receipts are judged next. */
  leavesToReceipts?: boolean;
}

type Found = Omit<ScanFinding, "level"> & { mode: Mode; carrier?: string; found?: string };

/** The findings on a diff, by file and line, and then by commit. */
export async function judgeDiff({ changes, merged, past, messages }: Diff, standard: Standard): Promise<ScanFinding[]> {
  const { project, inForce, isLocal } = standard;
  const context = eventContext({
    event: { name: "PreToolUse", host: "cli", session: "", cwd: project.root },
    project,
    inForce,
    deadline: () => {},
    gates: [],
    session: newSession,
    isLive: false,
  });
  const judge = async (changes: FileChange[]): Promise<Found[]> => [
    ...await byRules({ changes, messages }, context),
    ...await bySecrets({ changes, messages }, context),
    ...await byWeakenings({ changes, past }, standard),
  ];
  const keyOf = ({ gate, path, found, cause }: Found) => JSON.stringify([gate, path, found ?? cause]);
  let all = await judge(changes);
  for (const other of merged) {
    const keys = new Set((await judge(other)).map(keyOf));
    all = all.filter((one) => keys.has(keyOf(one)));
  }
  const paused = isLocal ? Object.keys(readGrants(project.store).pauses) : [];
  return all.flatMap(({ gate, carrier = gate, mode, path, line, commit, cause, next }): ScanFinding[] => {
    if (mode === "off" || mode === "observe" || paused.includes(gate) || paused.includes(carrier)) return [];
    // Where a hook would ask, the person who commits or reviews is told.
    const level = mode === "deny" ? "error" : "warning";
    return [{ gate, level, path: path && relativeTo(project.root, path), line, commit, cause: redact(cause), next }];
  }).sort(byPlace);
}

/** The order in which findings are shown. */
export function byPlace(a: ScanFinding, b: ScanFinding): number {
  if (a.path === b.path) return (a.line ?? 0) - (b.line ?? 0);
  return b.path === undefined || (a.path !== undefined && a.path < b.path) ? -1 : 1;
}

function milder(a: Mode, b: Mode): Mode {
  return MODES.indexOf(a) < MODES.indexOf(b) ? a : b;
}

async function byRules(diff: Omit<Diff, "merged">, context: EventContext): Promise<Found[]> {
  const { inForce, policy } = context, found: Found[] = [];
  const presets = Object.entries(policy.gates).map(([id, { rules = [] }]) => ({ id, rules, usual: "off" as Mode }));
  for (const { id, rules, usual } of [{ id: "rules", rules: policy.rules, usual: "deny" as Mode }, ...presets]) {
    const gateMode = settingOf({ id, mode: usual }, inForce).mode;
    for (const rule of gateMode === "off" ? [] : rules) {
      const gate = id === "rules" ? rule.id : id, mode = milder(rule.mode ?? "deny", gateMode);
      for (const { finding: { cause, next }, ...place } of await scanByRule(rule, diff, context)) {
        found.push({ ...place, gate, carrier: id, mode, cause, next });
      }
    }
  }
  return found;
}

async function bySecrets({ changes, messages }: Omit<Diff, "merged">, given: EventContext): Promise<Found[]> {
  const gate = "secret-commit", { mode, options } = settingOf({ id: gate, mode: "deny" }, given.inForce);
  const context = { ...given, id: gate, mode, options: { except: [], ...options }, state: undefined };
  const found: Found[] = [], spent = "If it has been pushed, replace it.";
  for (const change of mode === "off" ? [] : changes.filter(({ after }) => after)) {
    const { path } = change, problem = await problemWith(change, changes, context);
    const marked = await marksAddedBy(change, context);
    if (!(problem || marked) || await isExcepted(path, context)) continue;
    if (marked) {
      const { notice: cause, line } = marked;
      found.push({ gate, mode: milder("warn", mode), path, line, cause, next: "Check that it is.", found: "a mark" });
    }
    if (!problem) continue;
    const cause = `This commits ${relativeTo(context.project.root, path)}, ${problem.text}.`;
    const next = `Keep the secret in a file that git ignores. ${spent}`;
    found.push({ gate, mode, path, line: problem.line, cause, next, found: "a secret" });
  }
  for (const { commit, text } of messages) {
    const secrets = secretsInText(text, context), cause = `The message has ${describe(secrets)}.`;
    if (secrets.length) found.push({ gate, mode, commit, cause, next: `Reword the message. ${spent}` });
  }
  return found;
}

async function byWeakenings({ changes, past }: Pick<Diff, "changes" | "past">, standard: Standard): Promise<Found[]> {
  const { project, inForce, isLocal, leavesToReceipts } = standard;
  const gate = "weakened-checks", gateMode = settingOf({ id: gate, mode: "deny" }, inForce).mode;
  const all = gateMode === "off" ? [] : await findWeakenings(project.root, changes, { past });
  const modes = {
    ignore: "off",
    notice: "warn",
    unverified: leavesToReceipts ? "warn" : "deny",
    deny: "deny",
  } as const;
  return (isLocal ? notAccepted(project, all) : all).map(({ kind, path, line, test, message }) => ({
    gate,
    mode: milder(modes[responseTo(kind, inForce.policy)], gateMode),
    path: path ? `${project.root}/${path}` : undefined,
    line,
    cause: `This weakens a check${test ? `, in "${test}"` : ""}: ${message}.`,
    next: "Fix what the check reports instead, or have a person accept it.",
  }));
}
