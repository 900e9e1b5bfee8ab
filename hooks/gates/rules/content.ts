import { type PredictedChange, predictionOf } from "../../../lib/simulate/changes.ts";
import { type ChangedText, changedText } from "../../../lib/simulate/file_states.ts";
import { findMatches, type Match } from "../../../lib/rules/pattern.ts";
import type { Pattern } from "../../../lib/rules/rule.ts";
import type { Call } from "./call.ts";

/** A file's text around a change, as one rule sees it. */
export interface Content extends ChangedText {
  /** The old text of a file that is only moved here from another of the rule's paths. It is not added. */
  moved: string;
}

/** What the call would put in a file. */
export function changeTo(path: string, { actions, context }: Call): PredictedChange {
  return predictionOf(actions, context.deadline).writeTo(path);
}

/** The content of any `FileChange`, for a rule whose paths are those that it `covers`. */
export async function contentOf(change: PredictedChange, covers: (path: string) => boolean): Promise<Content> {
  const { movedFrom, movedOver } = change;
  const source = movedFrom ? { path: movedFrom, file: change.before } : movedOver;
  const moved = source && covers(source.path) && await source.file?.text() || "";
  return { ...await changedText(movedFrom ? { ...change, before: undefined } : change), moved };
}

/** The matches in `after` beyond those that `before` had. A line that is changed around an old match adds nothing. */
export function addedMatches(
  patterns: Pattern[],
  { before, after }: Pick<Content, "before" | "after">,
  call: Call,
  except?: Pattern[],
): Match[] {
  return patterns.flatMap((pattern) => {
    const matchesIn = (text: string) => [...findMatches([pattern], text, call.context.deadline, except)];
    let added = matchesIn(after), old = added.length ? matchesIn(before) : [];
    for (const keyOf of [(match: Match) => match.item.trim(), (match: Match) => match.text]) {
      const unpaired = Map.groupBy(old, keyOf);
      added = added.filter((match) => !unpaired.get(keyOf(match))?.pop());
      old = [...unpaired.values()].flat();
    }
    return added;
  });
}
