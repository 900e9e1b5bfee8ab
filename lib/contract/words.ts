import { formatDuration } from "../base/duration.ts";
import { listed } from "../base/words.ts";

/** The first few names in quotes, and how many more there are. */
export function quoted(names: readonly string[], most = 5): string {
  return listed(names.map((name) => `"${name.slice(0, 160)}"`), most);
}

/** How long ago a moment was. */
export function ago(at: number): string {
  return `${formatDuration(Math.max(1000, Math.round((Date.now() - at) / 1000) * 1000))} ago`;
}
