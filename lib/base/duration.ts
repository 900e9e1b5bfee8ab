const UNITS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
const PART = /(\d+(?:\.\d+)?) ?(ms|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?) ?/gy;

/** Milliseconds in a duration as people write it (`90s`, `1h30m`, `2 days`), or undefined if it is none. */
export function parseDuration(written: string): number | undefined {
  const text = written.trim().toLowerCase();
  const parts = [...text.matchAll(PART)];
  if (!text || parts.map(([part]) => part).join("") !== text) return undefined;
  return parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * (UNITS[unit] ?? UNITS[unit[0]]), 0);
}

/** A duration in its largest unit, such as `1.5h`. */
export function formatDuration(milliseconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => milliseconds >= size) ?? ["ms", 1];
  return `${Number((milliseconds / size).toFixed(1))}${unit}`;
}

/** How long ago a moment was. */
export function ago(at: number): string {
  return `${formatDuration(Math.max(1000, Math.round((Date.now() - at) / 1000) * 1000))} ago`;
}
