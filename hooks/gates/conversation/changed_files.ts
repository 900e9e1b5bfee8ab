import { lstat } from "../../../lib/base/files.ts";
import { isWithin, relativeTo } from "../../../lib/base/path.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import { toolCall } from "../../../lib/hosts/payload.ts";
import type { LedgerEntry } from "../../../lib/ledger/entry.ts";
import { readLedger } from "../../../lib/ledger/read.ts";

/** Whose calls to look at. */
export interface CallSelection {
  /** Only this subagent's. */
  agent?: string;
  /** Whether an entry of the session marks the point before which nothing counts. */
  startsAt?(entry: LedgerEntry): boolean;
}

interface RanCall {
  name: string;
  input: Record<string, unknown>;
  cwd: string;
  failed: boolean;
  from: number;
  to: number;
}

const MAX_ENTRIES = 4000;
const MAX_COMMANDS = 200;
/** File times come from a coarser clock than the ledger's. */
const CLOCK_SLACK_MS = 10;

/** The files with uncommitted changes, the latest changed first. */
export async function uncommittedFiles(context: EventContext): Promise<{ name: string; changedAt: number }[]> {
  const repo = await context.repo();
  const names = repo?.status().filter((one) => one.staged || one.unstaged !== "incomparable") ?? [];
  return names.map(({ path }) => ({ name: path, changedAt: Number(lstat(`${repo!.root}/${path}`)?.mtime ?? 0) }))
    .sort((a, b) => b.changedAt - a.changedAt);
}

/**
 * The project's files that this session's calls changed, latest first. It is worked out from the ledger's tail when it
 * is wanted, so that no call pays for it. What a program of unknown effect changed shows in the files' times.
 */
export async function changedFiles(context: EventContext, span: CallSelection = {}): Promise<string[]> {
  const { deadline, project } = context;
  const { root } = context.tree();
  const paths: string[] = [];
  const opaque: RanCall[] = [];
  let commands = 0;
  for (const call of callsThatRan(context, span)) {
    const { command, shell, files, group } = await toolCall(call.name, call.input);
    if (command === undefined && (group !== "write" || call.failed)) continue;
    const options = { cwd: call.cwd, shell, deadline, env: {} };
    const isJudged = command === undefined || (!call.failed && commands++ < MAX_COMMANDS);
    const actions = command === undefined
      ? await (await import("../../../lib/shell/file_actions.ts")).fileActions(files, options)
      : isJudged
      ? await (await import("../../../lib/simulate/actions_of.ts")).actionsOf(command, options)
      : [];
    paths.push(...actions.flatMap(({ writes, deletes }) => [...writes, ...deletes].map(({ path }) => path)));
    if (!isJudged || actions.some((action) => action.opaque || action.unknown.length)) opaque.push(call);
  }
  const names = paths.flatMap((path) => {
    const tree = [root, project.root].find((dir) => isWithin(dir, path));
    return tree ? relativeTo(tree, path) : [];
  });
  for (const { name, changedAt } of opaque.length ? await uncommittedFiles(context) : []) {
    if (opaque.some(({ from, to }) => changedAt >= from - CLOCK_SLACK_MS && changedAt <= to)) names.push(name);
  }
  return [...new Set(names)].filter((name) => !/^(\.$|\.(git|gatekit)(\/|$))/.test(name));
}

/** A call ran when the ledger holds its end. Where a host gives no ids, the tool's name pairs the two entries. */
function* callsThatRan(
  { project, event, deadline }: EventContext,
  { agent, startsAt }: CallSelection,
): Generator<RanCall> {
  const ends = new Map<string, LedgerEntry>();
  let seen = 0;
  for (const entry of readLedger(project.store, { newestFirst: true })) {
    deadline();
    if (++seen > MAX_ENTRIES) return;
    if (entry.session !== event.session || (agent && entry.agent !== agent)) continue;
    if (startsAt?.(entry)) return;
    if (!entry.tool) continue;
    const { id, name, input } = entry.tool;
    const end = ends.get(id ?? name);
    if (entry.event !== "PreToolUse") ends.set(id ?? name, entry);
    else if (end && entry.decision !== "deny") {
      ends.delete(id ?? name);
      const [from, to] = [Date.parse(entry.time), Date.parse(end.time)];
      const failed = end.outcome === "failure";
      if (input) yield { name, input, cwd: entry.cwd ?? project.root, failed, from, to };
    }
  }
}
