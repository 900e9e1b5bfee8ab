import type { FileChange } from "../../../lib/base/change.ts";
import { infoOf } from "../../../lib/base/files.ts";
import { basename } from "../../../lib/base/path.ts";
import type { Message } from "../../../lib/rules/command_message.ts";
import { firstMatch, type Match } from "../../../lib/rules/pattern.ts";
import type { Conditions, Pattern } from "../../../lib/rules/rule.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { textOnDisk } from "../../../lib/simulate/file_states.ts";
import { type Call, PATH_KINDS, type PathKind, type Touch } from "./call.ts";
import { changedMatches, meetsHad } from "./content.ts";
import { MAIN, matchesGlobs } from "./globs.ts";
import { type Reached, reached } from "./paths.ts";

/** A file that a rule's paths reach. It has a `touch` before a call, and a `change` once that is made. */
export interface HitFile extends Reached {
  /** The root of its working tree. */
  root: string;
  kind: PathKind;
  touch?: Touch;
  change?: FileChange;
}

/** A part of a call, or of what has changed, that some conditions select. */
export interface Hit {
  action?: Action;
  file?: HitFile;
  /** The prompt or brief. */
  text?: string;
  /** The message of a commit that is made already. */
  message?: Message;
  /** What a pattern found, and on which line of the file. */
  match?: Match & { line?: number };
  branch?: string;
  /** The branch that is pushed to. */
  pushed?: string;
  /** The path that is committed. */
  committed?: string;
}

/** Each part of the call that meets the conditions. */
export async function* select(conditions: Conditions, call: Call): AsyncGenerator<Hit> {
  if (!call.mayMeet(conditions)) return;
  const whole = selectWhole(conditions, call);
  if (whole) {
    for await (const part of inPlace(conditions, selectParts(conditions, call), call)) yield { ...whole, ...part };
  }
}

/** The hits that are on the conditions' branches and in their worktrees. */
export async function* inPlace(
  { branch, worktree }: Conditions,
  hits: AsyncIterable<Hit>,
  call: Call,
): AsyncGenerator<Hit> {
  if (!branch && !worktree) return yield* hits;
  const { branchAt, worktreeAt } = await import("./branch.ts");
  for await (const hit of hits) {
    if (worktree && !matchesGlobs(worktree, worktreeAt(hit, call))) continue;
    const name = branch && await branchAt(hit, call);
    if (!branch || matchesGlobs(branch, name ?? "")) yield { ...hit, branch: name };
  }
}

/** The files that the conditions name, or else the commands, or else the call itself. */
async function* selectParts(conditions: Conditions, call: Call): AsyncGenerator<Hit> {
  const { named, isWanted } = await selectCommands(conditions, call);
  if (PATH_KINDS.some((kind) => conditions[kind])) yield* selectFiles(conditions, call, isWanted);
  else if (conditions.runs) {
    for (const [action, hit] of named) if (isWanted(action) && !action.via.some((outer) => named.has(outer))) yield hit;
  } else if (!call.actions.length || call.actions.some(isWanted)) yield {};
}

/** The actions that the conditions on commands name, and a test for those and all that they start, less the exceptions. */
export async function selectCommands(
  conditions: Conditions,
  call: Call,
): Promise<{ named: Map<Action, Hit>; isWanted: (action: Action) => boolean }> {
  const { runs, directory, env, piped, typed, except } = conditions, named = new Map<Action, Hit>();
  const isNarrowed = (runs ?? directory ?? env ?? piped ?? typed ?? except?.directory ?? except?.env) !== undefined;
  const exceptions = except?.runs && call.mayRun(except.runs) ? except.runs : undefined;
  // The matcher is not loaded when the call plainly runs none of the commands.
  if (!isNarrowed && !exceptions) return { named, isWanted: () => true };
  const { isOneOf, selectCommand } = await import("./commands.ts");
  for (const action of isNarrowed ? call.actions : []) {
    const hit = await selectCommand(conditions, action, call);
    if (hit) named.set(action, hit);
  }
  const isWanted = (action: Action) => {
    const chain = [action, ...action.via];
    const isNamed = runs ? chain.some((one) => named.has(one)) : !isNarrowed || named.has(action);
    return isNamed && !(exceptions && chain.some((one) => isOneOf(exceptions, one, call)));
  };
  return { named, isWanted };
}

/** The conditions that are about the call as a whole. */
export function selectWhole(
  { tool: tools, input, field, brief, prompt, agent: agents, except }: Conditions,
  call: Call,
): Hit | undefined {
  const { event: { tool, prompt: typed, agent }, deadline } = call.context;
  if (agents && !matchesGlobs(agents, agent ? agent.type || "subagent" : MAIN, true)) return undefined;
  if (tool && tools && !matchesGlobs(tools, tool.name, true)) return undefined;
  if (tool && except?.tool && matchesGlobs(except.tool, tool.name, true)) return undefined;
  // Hosts hand a background task's result to the model as a prompt.
  if (typed && /^\s*<(task-notification|agent-message)\b/.test(typed)) return undefined;
  const script = tool?.group === "delegation" ? tool.input.scriptPath : undefined;
  const text = typed ?? (typeof script === "string" && textOnDisk(call.resolve(script)) || tool?.brief);
  const searches: [Pattern[] | undefined, () => string][] = [
    [input, () => textsIn(field?.map((key) => tool!.input[key] ?? "") ?? tool!.input).join("\n")],
    [brief ?? prompt, () => text ?? ""],
  ];
  const hit: Hit = { text };
  for (const [patterns, searched] of searches) {
    if (!patterns?.length) continue;
    hit.match = firstMatch(patterns, searched(), deadline, except?.text);
    if (!hit.match) return undefined;
  }
  return hit;
}

function textsIn(value: unknown): string[] {
  return typeof value === "object" ? Object.values(value ?? {}).flatMap(textsIn) : [String(value)];
}

async function* selectFiles(
  conditions: Conditions,
  call: Call,
  isWanted: (action: Action) => boolean,
): AsyncGenerator<Hit> {
  const { named, adds, removes, byHand } = conditions, isOnText = Boolean(adds ?? removes);
  for (const kind of PATH_KINDS) {
    const set = conditions[kind];
    if (!set) continue;
    const seen = new Set<string>();
    for (const touch of call.touches(kind)) {
      if (!isWanted(touch.action) || (adds && (!touch.write || (touch.isFolder && !touch.write.from)))) continue;
      if ((removes && touch.read) || (byHand && !await isByHand(touch))) continue;
      if (touch.action.git && await isHistory(touch, isOnText || kind === "creates")) continue;
      for await (const { path, source } of reached(set, touch, call)) {
        if (kind === "creates" && touch.isFolder && (!source || infoOf(path)?.size)) continue;
        if (named && !firstMatch(named, basename(path), call.context.deadline)) continue;
        const hit = { action: touch.action, file: { path, source, root: touch.root, touch, kind } };
        if (!await meetsHad(conditions, hit.file, call)) continue;
        if (!isOnText) yield hit;
        else if (!seen.has(path)) {
          seen.add(path);
          yield* (await changedMatches(conditions, hit.file, call)).map((match) => ({ ...hit, match }));
        }
      }
    }
  }
}

async function isByHand({ action, write }: Touch): Promise<boolean> {
  const { writesByHand } = await import("../../../lib/rules/command_setting.ts");
  return write !== undefined && write.kind !== "touch" && writesByHand(action);
}

/** No rule on paths stands in the way of moving the whole tree to other commits. */
async function isHistory({ action: { git }, path, read }: Touch, isAboutNews: boolean): Promise<boolean> {
  const { movesTree, bringsBack } = await import("../../../lib/simulate/git/history.ts");
  return !read && (movesTree(git!, path) || (isAboutNews && bringsBack(git!)));
}
