import type { Pattern } from "./rule.ts";

let lowered = { text: "", lower: "" };

/** False only when the pattern cannot match. It compiles nothing. */
export function mayMatch({ needles, ignoreCase, within }: Pattern, text: string): boolean {
  if (within && !mayMatch(within, text)) return false;
  if (!needles) return true;
  if (ignoreCase && lowered.text !== text) lowered = { text, lower: text.toLowerCase() };
  return needles.some((needle) => (ignoreCase ? lowered.lower : text).includes(needle));
}

/** The flags that a pattern is compiled with. `\p{...}` and `\u{...}` need the stricter Unicode syntax. */
export function flagsOf({ pattern, ignoreCase }: Pattern): string {
  return `gm${ignoreCase ? "i" : ""}${/\\[pPu]\{/.test(pattern) ? "u" : ""}`;
}
