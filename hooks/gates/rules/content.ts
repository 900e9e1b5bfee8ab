// What a change does to a file's text, be it predicted for a call, observed after one, or held by commits.
import { isWithin } from "../../../lib/base/path.ts";
import { findMatches, firstMatch, type Match } from "../../../lib/rules/pattern.ts";
import type { Conditions, Pattern } from "../../../lib/rules/rule.ts";
import { type PredictedChange, predictionOf } from "../../../lib/simulate/changes.ts";
import { type ChangedText, changedText } from "../../../lib/simulate/file_states.ts";
import type { Call } from "./call.ts";
import { placePaths } from "./paths.ts";
import type { HitFile } from "./select.ts";

/** A file's text around a change, as one rule sees it. */
export interface Content extends ChangedText {
  /** The old text of a file that is only moved here from another of the rule's paths. It is not added. */
  moved: string;
}

type LineMatch = Match & { line?: number };

/** What a file holds after the change, and what it held. */
export async function contentOf(conditions: Conditions, file: HitFile, call: Call): Promise<Content> {
  const change: PredictedChange = file.change ?? predictionOf(call.actions, call.context.deadline).writeTo(file.path);
  const { movedFrom, movedOver } = change;
  const source = movedFrom ? { path: movedFrom, file: change.before } : movedOver;
  const isCovered = source && placePaths(conditions[file.kind]!, call, file.root).has(source.path);
  const moved = isCovered && await source.file?.text() || "";
  return { ...await changedText(movedFrom ? { ...change, before: undefined } : change), moved };
}

/** What the change adds of `adds`, or else takes out of `removes`. With both, it must do both. */
export async function changedMatches(conditions: Conditions, file: HitFile, call: Call): Promise<LineMatch[]> {
  const { adds, removes, except } = conditions;
  if (removes) {
    const { before, after, whole } = await changedText(file.change ?? lastingChange(file, call));
    const removed = extraMatches(removes, before, after, call, except?.text);
    if (!adds || !removed.length) return whole ? withLines(removed, before) : removed;
  }
  const { before, after, whole, moved } = await contentOf(conditions, file, call);
  const added = extraMatches(adds!, after, `${before}\n${moved}`, call, except?.text);
  return whole ? withLines(added, after) : added;
}

/** What the whole call makes of a file. The text of one that is moved lives on at its new place. */
function lastingChange({ path }: HitFile, { actions, context }: Call): PredictedChange {
  const prediction = predictionOf(actions, context.deadline), change = prediction.changeTo(path);
  const move = actions.flatMap(({ deletes }) => deletes).find((one) => one.movedTo && isWithin(one.path, path));
  if (!move || change.after) return change;
  return { ...change, after: prediction.changeTo(move.movedTo + path.slice(move.path.length)).after };
}

/** The matches in `text` beyond those that `other` has. A line that is changed around a match keeps it. */
function extraMatches(patterns: Pattern[], text: string, other: string, call: Call, except?: Pattern[]): Match[] {
  return patterns.flatMap((pattern) => {
    const matchesIn = (searched: string) => [...findMatches([pattern], searched, call.context.deadline, except)];
    let extra = matchesIn(text), others = extra.length ? matchesIn(other) : [];
    for (const keyOf of [(match: Match) => match.item.trim(), (match: Match) => match.text]) {
      const unpaired = Map.groupBy(others, keyOf);
      extra = extra.filter((match) => !unpaired.get(keyOf(match))?.pop());
      others = [...unpaired.values()].flat();
    }
    return extra;
  });
}

function withLines(matches: Match[], text: string): LineMatch[] {
  let line = 1, next = text.indexOf("\n");
  const lines = new Map<number, number>();
  for (const { index } of matches.toSorted((a, b) => a.index - b.index)) {
    for (; next >= 0 && next < index; next = text.indexOf("\n", next + 1)) line++;
    lines.set(index, line);
  }
  return matches.map((match) => ({ ...match, line: lines.get(match.index) }));
}

/** Whether the file's old text meets `had`. */
export async function meetsHad(conditions: Conditions, file: HitFile, call: Call): Promise<boolean> {
  if (!conditions.had) return true;
  const { before } = await contentOf(conditions, file, call);
  return firstMatch(conditions.had, before, call.context.deadline) !== undefined;
}
