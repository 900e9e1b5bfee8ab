// Rules on a diff and its commit messages. A diff does not show who made a change, or by what call.
import type { FileChange } from "../../../lib/base/change.ts";
import { relativeTo } from "../../../lib/base/path.ts";
import type { EventContext, Finding } from "../../../lib/engine/gate.ts";
import { subjectOf } from "../../../lib/rules/command_message.ts";
import { firstMatch } from "../../../lib/rules/pattern.ts";
import type { Rule } from "../../../lib/rules/rule.ts";
import { type Call, callOf } from "./call.ts";
import { isOnCalls, judgeChanges, selectChanges } from "./changes.ts";
import { shortfallOf } from "./demands.ts";
import { causesIn, isDueAt, unmetBy } from "./due.ts";
import { findingFor } from "./message.ts";
import { type Hit, inPlace } from "./select.ts";

interface Scanned {
  changes: FileChange[];
  messages: { commit?: string; text: string }[];
}

/** A finding on a file, or on a commit's message. */
interface Placed {
  finding: Finding;
  path?: string;
  line?: number;
  commit?: string;
  found?: string;
}

/** What one rule says of a diff. */
export async function scanByRule(written: Rule, diff: Scanned, context: EventContext): Promise<Placed[]> {
  if (written.mode === "off" || !(written.scan ?? holdsInScan(written))) return [];
  const call = await callOf(context, false), { messages } = diff;
  // The policy spells out the very text that it forbids.
  const isPolicy = ({ path }: FileChange) => Object.hasOwn(context.inForce.sources, relativeTo(call.root, path));
  const changes = written.adds ?? written.removes ? diff.changes.filter((one) => !isPolicy(one)) : diff.changes;
  // What a session has done or run before cannot be asked of a diff.
  const { after: _after, checks: _checks, ...demands } = written.require ?? {};
  const rule = { ...written, require: written.require && demands };
  if (rule.commits) {
    const hits = selectChanges(
      { writes: rule.commits, branch: rule.branch },
      changes.filter(({ after }) => after),
      call,
    );
    return Array.fromAsync(hits, ({ file }) => {
      return { finding: findingFor(rule, context, { committed: file!.path }), path: file!.path };
    });
  }
  if (demands.change ?? demands.companion) {
    const isDue = messages.some(({ commit }) => commit) || isDueAt("commit", rule);
    return isDue ? unmetBy(rule, await causesIn(rule, changes, call), changes, call) : [];
  }
  if (rule.writes ?? rule.creates ?? rule.deletes) return judgeChanges(rule, changes, call);
  const findings: Placed[] = [];
  for (const { commit, text } of isOnCommits(rule) ? messages : []) {
    for await (const hit of inPlace(rule, hitsInMessage(rule, text, call), call)) {
      const shortfall = rule.require && await shortfallOf(rule, hit, call, true);
      if (shortfall || !rule.require) findings.push({ finding: findingFor(rule, context, hit, shortfall), commit });
    }
  }
  return findings;
}

/** A rule on content, on what is committed or on commit messages holds, unless it also asks about the call. */
function holdsInScan(rule: Rule): boolean {
  const { adds, removes, says, commits, require: demands, limit, repeats, log, after, worktree, except } = rule;
  const isOnContent = adds ?? removes ?? says ?? commits ?? demands?.text ?? demands?.header ?? demands?.sections ??
    demands?.subject;
  const isOnSession = (limit ?? repeats ?? after ?? worktree) !== undefined || (log && !demands);
  const ofCommits = isOnCommits(rule) && !(rule.writes ?? rule.creates ?? rule.deletes);
  const isNarrowed = isOnCalls(ofCommits ? { ...rule, runs: undefined, directory: undefined } : rule) ||
    (except?.runs ?? except?.tool ?? except?.env ?? except?.directory);
  return Boolean(isOnContent) && !isOnSession && !isNarrowed;
}

/** Whether a rule's commands take in every `git commit`. */
function isOnCommits({ runs = [] }: Rule): boolean {
  return runs.some(({ name, words, options = {} }) =>
    name === "git" && (words.join() || "commit") === "commit" &&
    Object.keys(options).every((one) => one === "--message")
  );
}

async function* hitsInMessage({ says, except }: Rule, text: string, { context }: Call): AsyncGenerator<Hit> {
  const match = says && firstMatch(says, text, context.deadline, except?.text);
  if (match || !says) yield { match, message: { text, subject: subjectOf(text), whole: true } };
}
