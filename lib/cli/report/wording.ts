// The sentences that the page and the Markdown share.
import { formatDuration } from "../../base/duration.ts";
import { counted, grouped } from "../../base/words.ts";
import { localTime } from "./describe.ts";
import type { GateStat } from "./gate_stats.ts";
import type { PipelineRun } from "./pipeline_runs.ts";
import type { Evidence } from "./pushes.ts";

const OVERRIDE_WORDS: Record<keyof GateStat["overrides"], string> = {
  dialog: "allowed in the dialog",
  approval: "approved once",
  pause: "during a pause",
  switch: "with the gate switched off",
};

/** `2026-03-09 14:05` */
export function minuteOf(time: string): string {
  return localTime(time).slice(0, 16);
}

/** `2026-03-09 14:05 to 17:30`, with the second date where it differs. */
export function period(from: string, to: string): string {
  const [start, end] = [minuteOf(from), minuteOf(to)];
  return start === end ? start : `${start} to ${end.slice(start.slice(0, 10) === end.slice(0, 10) ? 11 : 0)}`;
}

/** The name of the zone that times are given in. */
export function timeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone ?? "local time";
}

/** `3 approved once, 2 during a pause` */
export function overrideWays({ overrides }: GateStat): string {
  const ways = Object.keys(OVERRIDE_WORDS) as (keyof typeof overrides)[];
  return ways.filter((way) => overrides[way]).map((way) => `${grouped(overrides[way])} ${OVERRIDE_WORDS[way]}`).join(
    ", ",
  );
}

/** `passed 4m before, 212 tests` */
export function receiptText({ at, details }: Evidence["checks"][number], pushedAt: string): string {
  const age = at && Math.max(1000, Date.parse(pushedAt) - Date.parse(at));
  return [age ? `passed ${formatDuration(age).replace(/\.\d(?=[sm])/, "")} before` : "passed", details]
    .filter(Boolean).join(", ");
}

/** `2 of 3 steps, unfinished` */
export function progressText({ steps, state }: PipelineRun): string {
  return `${steps.filter(({ time }) => time).length} of ${counted(steps.length, "step")}, ${state}`;
}
