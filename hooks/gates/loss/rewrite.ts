// When a file tool's new text is no longer a version of the old one.
import { readSmallText } from "../../../lib/base/files.ts";
import { basename } from "../../../lib/base/path.ts";
import { holdsSecretsOrData } from "../../../lib/journal/worth.ts";
import type { Write } from "../../../lib/shell/action.ts";

const MAX_BYTES = 16 << 20;
const LINE = /\S(?:.*\S)?/g, WORD = /[\p{L}\p{N}_]+/gu;
/** Less than this is a stub or a note of a line or two, which is there to be replaced. */
const FEW_LINES = 5, FEW_WORDS = 40;

/** Whether a write leaves less than half of the file that it replaces. */
export function dropsMostOfFile({ path, text }: Write): boolean {
  const old = readSmallText(path, MAX_BYTES);
  if (old === undefined) return true;
  if (holdsSecretsOrData(basename(path)) && !keepsMostLines(old, text ?? "")) return true;
  return text !== undefined && dropsMostOf(old, text);
}

/** Whether `text` lacks most of the lines and most of the words that `old` has beyond `saved`, and not just a few. */
export function dropsMostOf(old: string, text: string, saved = ""): boolean {
  const [lines, words] = [LINE, WORD].map((unit) => losses(unit, old, text, saved));
  return [lines, words].every(({ lost, all }) => lost * 2 > all) &&
    (lines.lost >= FEW_LINES || words.lost >= FEW_WORDS);
}

/** Whether at least half of the lines of `old` are still in `text`. */
export function keepsMostLines(old: string, text: string): boolean {
  const { lost, all } = losses(LINE, old, text, "");
  return lost * 2 <= all;
}

function losses(unit: RegExp, ...texts: [old: string, text: string, saved: string]): { lost: number; all: number } {
  const [had, has, saved] = texts.map((text) => Map.groupBy(text.match(unit) ?? [], (one) => one));
  let lost = 0, all = 0;
  for (const [one, { length }] of had) {
    const unsaved = Math.max(0, length - (saved.get(one)?.length ?? 0));
    all += unsaved;
    lost += Math.min(unsaved, Math.max(0, length - (has.get(one)?.length ?? 0)));
  }
  return { lost, all };
}
