import { readSmallText } from "../../../lib/base/files.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";

/** In characters, for all the ordinary files of one call. A glob can name thousands. */
const BUDGET = 1_000_000;
/** What opening a file costs, in characters searched. */
const PER_FILE = 2000;

const byEvent = new WeakMap<object, { texts: Map<string, string | undefined>; spent: number }>();

/** The text of a file with an ordinary name. Past the call's budget it is empty, which leaves the file to masking. */
export function textWithinBudget(path: string, { event }: EventContext): string | undefined {
  const seen = byEvent.getOrInsertComputed(event, () => ({ texts: new Map(), spent: 0 }));
  if (!seen.texts.has(path)) {
    if (seen.spent > BUDGET) return "";
    const text = readSmallText(path);
    seen.texts.set(path, text);
    seen.spent += PER_FILE + (text?.length ?? 0);
  }
  return seen.texts.get(path);
}
