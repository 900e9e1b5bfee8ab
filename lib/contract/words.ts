import { formatDuration } from "../base/duration.ts";
import * as words from "../base/words.ts";

/** `1 test`, `2 tests`. */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first few names in quotes, and how many more there are. */
export function listed(names: readonly string[], most = 5): string {
  return words.listed(names.map((name) => `"${name.slice(0, 160)}"`), most);
}

/** How long ago a moment was. */
export function ago(at: number): string {
  return `${formatDuration(Math.max(1000, Math.round((Date.now() - at) / 1000) * 1000))} ago`;
}
