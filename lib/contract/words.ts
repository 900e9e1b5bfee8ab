import { formatDuration } from "../base/duration.ts";

/** `1 test`, `2 tests`. */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first few names in quotes, and how many more there are. */
export function listed(names: readonly string[], most = 5): string {
  const shown = names.slice(0, most).map((name) => `"${name.slice(0, 160)}"`).join(", ");
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

/** How long ago a moment was. */
export function ago(at: number): string {
  return `${formatDuration(Math.max(1000, Math.round((Date.now() - at) / 1000) * 1000))} ago`;
}
