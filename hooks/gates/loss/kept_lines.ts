import type { Content } from "../../../lib/simulate/disk.ts";
import { contentText } from "../../../lib/simulate/git/text.ts";
import type { Repo } from "../../../lib/git/repo.ts";

/** Whether `present` has the change from `before` to `after` in it: the same file, or every added and removed line. */
export function holdsChange(repo: Repo, present?: Content, before?: Content, after?: Content): boolean {
  if (!present || !after) return !present && !after;
  if (present.id === after.id || present.carries?.includes(after.id)) return true;
  if (present.id === before?.id) return false;
  const [now, old, changed] = [present, before, after].map((content) => content ? contentText(repo, content) : "");
  if (now === undefined || old === undefined || changed === undefined || changed.includes("\0")) return false;
  const [has, had, wants] = [now, old, changed].map(countLines);
  const moves = [...new Set([...had.keys(), ...wants.keys()])]
    .map((line) => [has, had, wants].map((counts) => counts.get(line) ?? 0)).filter(([, had, wants]) => had !== wants);
  return moves.length > 0 && moves.every(([has, had, wants]) => wants > had ? has >= wants : has < had);
}

function countLines(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of text.match(/[^\r\n]+/g) ?? []) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}
