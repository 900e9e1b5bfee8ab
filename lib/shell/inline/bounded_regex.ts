import { unless } from "../../base/errors.ts";

const MAX_STEPS = 20_000_000;

/**
 * A script's own pattern, if running it on `text` is sure to be quick. Undefined for one that could backtrack badly or
 * that JavaScript cannot read.
 */
export function boundedRegex(source: string, flags: string, text: string): RegExp | undefined {
  const bare = source.replace(/\\[^1-9k]/g, "x").replace(/\[[^[\]]*\]/g, "x").replace(/\(\?/g, "(");
  if (source.length > 500 || /\)[*+{]|\\/.test(bare)) return undefined;
  const count = (marks: RegExp) => bare.match(marks)?.length ?? 0;
  if ((text.length + 1) ** (count(/[*+{]/g) + 1) * 2 ** count(/[?|]/g) > MAX_STEPS) return undefined;
  // Other languages' anchors and classes would be read as plain letters.
  if (/\\[AzZhQp]|\[:/.test(source)) return undefined;
  return unless(SyntaxError, () => new RegExp(source, flags));
}
