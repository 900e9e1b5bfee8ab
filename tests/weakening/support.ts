import type { FileChange } from "../../lib/base/change.ts";
import { findWeakenings } from "../../lib/weakening/find_weakenings.ts";
import { assert, assertEquals } from "../support/assert.ts";

/** For each path, the text before and after, and where the file was if it moved. */
export type Files = Record<string, [string | undefined, string | undefined, string?]>;

export function weakeningsIn(files: Files) {
  const state = (text?: string) => text === undefined ? undefined : { text: () => Promise.resolve(text) };
  const changes = Object.entries(files).map(([path, [before, after, from]]): FileChange => ({
    path: `/shop/${path}`,
    before: state(before),
    after: state(after),
    movedFrom: from && `/shop/${from}`,
  }));
  return findWeakenings("/shop", changes);
}

/** A piece of the file, what replaces it, and the finding's `kind: message`, or nothing if the edit must pass. */
export type Edit = [old: string, fresh: string, finding?: RegExp];

/** Makes each edit by itself, and reports all that give the wrong result. */
export async function assertEdits(path: string, text: string, edits: Edit[]) {
  const wrong = [];
  for (const [old, fresh, finding] of edits) {
    assert(text.includes(old), `The file lacks ${old}`);
    const found = await weakeningsIn({ [path]: [text, text.replace(old, () => fresh)] });
    const lines = found.map(({ kind, message }) => `${kind}: ${message}`);
    if (finding ? !lines.some((line) => finding.test(line)) : lines.length) wrong.push({ old, fresh, lines });
  }
  assertEquals(wrong, []);
}
