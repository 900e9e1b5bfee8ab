// Rules on changes that are made already: observed after a call, or held by commits.
import type { FileChange } from "../../../lib/base/change.ts";
import { basename, dirname } from "../../../lib/base/path.ts";
import type { FileFinding } from "../../../lib/engine/open_findings.ts";
import { firstMatch } from "../../../lib/rules/pattern.ts";
import type { Conditions, Rule } from "../../../lib/rules/rule.ts";
import type { Call } from "./call.ts";
import { changedMatches, meetsHad } from "./content.ts";
import { shortfallOf } from "./demands.ts";
import { findingFor } from "./message.ts";
import { type PlacedPaths, placePaths } from "./paths.ts";
import { type Hit, type HitFile, inPlace } from "./select.ts";

/** A finding on a change, with the line that it is about. */
export interface ChangeFinding extends FileFinding {
  line?: number;
}

/** Whether only a call shows if a rule's conditions hold. Exceptions for some calls are not counted. */
export function isOnCalls(rule: Conditions): boolean {
  const { runs, tool, group, input, agent, directory, env, piped, typed, byHand } = rule;
  return (runs ?? tool ?? group ?? input ?? agent ?? directory ?? env ?? piped ?? typed ?? byHand) !== undefined;
}

/** What a rule's conditions on files, and its demands, say of some changes. */
export async function judgeChanges(
  rule: Rule,
  changes: readonly FileChange[],
  call: Call,
  hasSucceeded = false,
): Promise<ChangeFinding[]> {
  const findings: ChangeFinding[] = [], denies = (rule.mode ?? "deny") === "deny";
  for await (const hit of selectChanges(rule, changes, call)) {
    const shortfall = rule.require && await shortfallOf(rule, hit, call, hasSucceeded);
    if (rule.require && !shortfall) continue;
    const isOnText = /^(text|header|sections)$/.test(shortfall?.demand ?? "");
    const found = isOnText ? shortfall!.demand : shortfall ? undefined : hit.match?.text;
    const finding = findingFor(rule, call.context, hit, shortfall);
    findings.push({ finding, rule: rule.id, path: hit.file!.change!.path, line: hit.match?.line, found, denies });
  }
  return findings;
}

/** Each change, or each match in one, that meets the conditions on files, branches and worktrees. */
export function selectChanges(conditions: Conditions, changes: readonly FileChange[], call: Call): AsyncGenerator<Hit> {
  return inPlace(conditions, hitsIn(conditions, changes, call), call);
}

async function* hitsIn(conditions: Conditions, changes: readonly FileChange[], call: Call): AsyncGenerator<Hit> {
  const { named, adds, removes } = conditions, moved = new Set(changes.map(({ movedFrom }) => movedFrom));
  for (const file of filesIn(conditions, changes, call)) {
    const { path, before, after } = file.change!;
    if (named && !firstMatch(named, basename(path), call.context.deadline)) continue;
    if (!await meetsHad(conditions, file, call)) continue;
    if (!adds && !removes) yield { file };
    // Without both texts, what is new or gone cannot be told.
    else if ((after || !moved.has(path)) && await hasText(after) && await hasText(before)) {
      yield* (await changedMatches(conditions, file, call)).map((match) => ({ file, match }));
    }
  }
}

async function hasText(file: FileChange["after"]): Promise<boolean> {
  return !file || (!file.symlink && await file.text() !== undefined);
}

function* filesIn(conditions: Conditions, changes: readonly FileChange[], call: Call): Generator<HitFile> {
  const placed = new Map<string, PlacedPaths>();
  for (const change of changes) {
    call.context.deadline();
    const { path, before, after, movedFrom } = change, root = call.rootAround(dirname(path));
    const holds = { writes: true, creates: after && (!before || movedFrom), deletes: !after };
    const kind = (["writes", "creates", "deletes"] as const).find((kind) => {
      const set = conditions[kind], key = `${kind} ${root}`;
      if (!set || !holds[kind]) return false;
      if (!placed.has(key)) placed.set(key, placePaths(set, call, root));
      return placed.get(key)!.has(path);
    });
    if (kind) yield { path, root, kind, change };
  }
}
