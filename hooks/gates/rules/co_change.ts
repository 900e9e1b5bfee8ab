// "Changing X demands changing Y." The session's own writes show what changed; git shows what other programs wrote.
import { isWithin } from "../../../lib/base/path.ts";
import type { EventContext, Finding } from "../../../lib/engine/gate.ts";
import { compilePathspec } from "../../../lib/git/pathspec.ts";
import type { StatusEntry } from "../../../lib/git/status.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { type Call, callOf } from "./call.ts";
import { textOnDisk } from "../../../lib/simulate/file_states.ts";
import { infoOf } from "../../../lib/rules/disk.ts";
import { type Memory, textKey } from "./memory.ts";
import { findingFor } from "./message.ts";
import { placePaths } from "./paths.ts";
import type { Rule } from "../../../lib/rules/rule.ts";
import { select } from "./select.ts";

const MAX_TRACKED = 200;
/** In place of a fingerprint: the file was seen to have changed, and may since have been committed. */
const SEEN = "seen";

type Changed = Record<string, string>;

/** Stands for what a file holds. */
function fingerprint(path: string): string {
  const info = infoOf(path), text = info?.isFile ? textOnDisk(path) : undefined;
  return !info ? "none" : text === undefined ? `${info.size} ${info.mtime?.getTime()}` : textKey(text);
}

/** Notes the files that a call is about to change, and judges a commit. */
export async function followChanges(
  call: Call,
  rule: Rule,
  memory: Memory,
): Promise<{ findings: Finding[]; changed?: Changed }> {
  const { change, before = ["commit"] } = rule.require!;
  const known = memory.changed?.[rule.id] ?? {}, changed = { ...known };
  const written = new Set<string>(), causes: string[] = [];
  for (const conditions of [rule, { writes: change }]) {
    let count = 0;
    for await (const { file } of select(conditions, call)) {
      if (count++ === MAX_TRACKED) break;
      written.add(file!.path);
      if (conditions === rule) causes.push(file!.path);
      changed[file!.path] ??= fingerprint(file!.path);
    }
  }

  const findings: Finding[] = [];
  const commit = call.actions.find(({ git }) =>
    git?.name === "commit" && isWithin(call.root, git.dir) && !("--dry-run" in git.options)
  );
  if (commit) {
    const isCause = causeTest(rule, call), isRemedy = placePaths(change!, call).has;
    const entries = await statusOf(rule, call), isTaken = takenBy(commit, call);
    for (const { path } of entries) if (isRemedy(path)) changed[path] = SEEN;
    const isNarrowed = rule.adds ?? rule.named ?? rule.runs ?? rule.tool ?? rule.group ?? rule.branch ?? rule.except;
    const counts = ({ path, staged, unstaged }: StatusEntry) =>
      isNarrowed || !rule.writes ? path in changed : Boolean(staged ?? unstaged);
    const pending = [...entries.filter(counts), ...causes.map((path) => ({ path, unstaged: "modified" as const }))];
    const cause = pending.find((entry) => isCause(entry.path) && !isRemedy(entry.path) && isTaken(entry));
    const isMet = [...written, ...changedNow(changed)].some(isRemedy);
    if (cause && !isMet && before.includes("commit")) findings.push(finding(rule, call, cause.path));
  }
  return { findings, changed: JSON.stringify(changed) === JSON.stringify(known) ? undefined : changed };
}

/** Sends back a stop when the session changed a rule's paths and not those that they demand. */
export async function atStop(context: EventContext, rules: Rule[], memory: Memory): Promise<Finding[]> {
  const call = await callOf(context, false), findings: Finding[] = [];
  for (const rule of rules) {
    const { change, before = ["stop"] } = rule.require ?? {};
    if (!change || rule.mode === "off" || !before.includes("stop")) continue;
    const changed = changedNow(memory.changed?.[rule.id] ?? {}), isRemedy = placePaths(change, call).has;
    const cause = changed.find(causeTest(rule, call));
    if (!cause || changed.some(isRemedy) || (await statusOf(rule, call)).some(({ path }) => isRemedy(path))) continue;
    findings.push(finding(rule, call, cause));
  }
  return findings;
}

function changedNow(changed: Changed): string[] {
  return Object.keys(changed).filter((path) => changed[path] !== fingerprint(path));
}

function causeTest({ writes, creates, deletes }: Rule, call: Call): (path: string) => boolean {
  const sets = [writes, creates, deletes].flatMap((set) => set ? [placePaths(set, call)] : []);
  return (path) => sets.some((placed) => placed.has(path));
}

/** What git sees as changed among the rule's paths, by absolute path. */
async function statusOf({ writes, creates, deletes, require }: Rule, call: Call): Promise<StatusEntry[]> {
  const bases = [writes, creates, deletes, require!.change].flatMap((set) => set?.bases ?? []);
  const entries = (await call.context.repo(call.root))?.status(bases.includes("") ? undefined : bases) ?? [];
  return entries.map((entry) => ({ ...entry, path: `${call.root}/${entry.path}` }));
}

/** Whether a commit would take in a change: it is staged, or the commit or an earlier `git add` names it. */
function takenBy(commit: Action, { actions, root }: Call): (entry: StatusEntry) => boolean {
  const adds = actions.slice(0, actions.indexOf(commit)).filter(({ git }) => /^(add|rm|mv)$/.test(git?.name ?? ""));
  const tests = [...adds, commit].map(({ git }) => {
    const { name, options, operands, paths = [], dir } = git!, specs = [...operands, ...paths];
    const takesNew = name === "add" && !("--update" in options);
    const takesAny = specs.length > 0 || "--all" in options || "--update" in options;
    const { matches } = compilePathspec(specs, root, dir);
    return ({ path, unstaged }: StatusEntry) =>
      takesAny && (takesNew || unstaged !== "untracked") && matches(path.slice(root.length + 1));
  });
  return (entry) => entry.staged !== undefined || tests.some((takes) => takes(entry));
}

function finding(rule: Rule, call: Call, path: string): Finding {
  const { patterns, outside = [] } = rule.require!.change!;
  return findingFor(rule, call.context, { path }, { demand: "change", missing: [...patterns, ...outside] });
}
