import { firstFew } from "../../../lib/base/words.ts";

/** A text on one line, of at most `most` characters. */
export function clip(text: string, most = 100): string {
  const line = text.trimStart().slice(0, 4 * most).replace(/[\s\p{Cc}]+/gu, " ").trim();
  if (line.length <= most) return line;
  // Half a word could be half a secret, which redaction would no longer know.
  const space = line.lastIndexOf(" ", most - 1);
  return `${line.slice(0, space > 0 ? space : most - 1).toWellFormed()}…`;
}

/** The first `most` items, each clipped, and how many more there are. */
export function listedClipped(items: readonly string[], most: number, separator = ", "): string {
  return firstFew(items, most, clip).join(separator);
}
