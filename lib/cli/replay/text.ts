import type { ReplayResult } from "./replay.ts";
import type { ChangedCall, GateResult } from "./verdict_counts.ts";
import { counted, grouped } from "../../base/words.ts";
import { localTime } from "../report/describe.ts";
import { asLine, style, VERDICT_STYLE } from "../terminal.ts";

/** What a replay found, for a person. `policy` says which policy was tried. */
export function replayText(result: ReplayResult, policy: string): string[] {
  const { source, calls, from, to, newlyStopped, noLongerStopped, partial, notJudged, skipped, gates } = result;
  const notes = [
    gates.some((gate) => gate.calls.some((call) => call.treeChanged)) &&
    "~ This verdict depends on a tree that has since changed. It was judged on the files as they are now.",
    partial && `${counted(partial, "call was", "calls were")} cut or redacted, and judged on what the ledger kept.`,
    notJudged &&
    `${counted(notJudged, "call was", "calls were")} not judged: the input was cut whole or cannot be worked out.`,
    skipped && `Skipped ${counted(skipped, "torn or unknown record")}.`,
  ].filter((note) => typeof note === "string");
  if (!calls) return [...NOTHING[source], ...notes];
  const days = [...new Set([from!, to!].map((time) => localTime(time).slice(0, 10)))].join(" to ");
  const outcome = newlyStopped || noLongerStopped
    ? `${counted(newlyStopped, "more call")} would have been stopped, and ${grouped(noLongerStopped)} no longer.`
    : "The same calls would have gone ahead.";
  return [
    `Replayed ${counted(calls, "call")} from the ${source} (${days}) against ${asLine(policy)}.`,
    ...gates.flatMap((gate) => ["", sentence(gate, calls), ...changedCallLines(gate)]),
    "",
    `${style.bold(outcome)} Nothing was changed.`,
    ...notes.map(style.dim),
  ];
}

const NOTHING: Record<ReplayResult["source"], string[]> = {
  ledger: [
    "Found no calls to replay in the ledger.",
    "With --transcripts it uses the sessions that Claude Code and Codex have stored for this project.",
  ],
  transcripts: [
    "Found no stored calls of Claude Code or Codex for this project.",
    "If they are kept elsewhere, name the files or folders after --transcripts.",
  ],
};

function sentence({ gate, stops, warns, observes, stoppedBefore, frees, changes }: GateResult, calls: number): string {
  const deeds = Object.entries({ stopped: stops, "warned about": warns, recorded: observes })
    .flatMap(([verb, count]) => count ? [`${verb} ${grouped(count)}`] : []);
  const before = stoppedBefore ? `; it did stop ${grouped(stoppedBefore)}` : "";
  const same = !changes && deeds.length ? ", as it did" : before;
  const freed = frees ? ` It would no longer stop ${grouped(frees)}.` : "";
  const would = deeds.join(" and ") || "stopped none";
  return `${style.bold(asLine(gate))} would have ${would} of your last ${counted(calls, "call")}${same}.${freed}`;
}

function changedCallLines({ calls, changes }: GateResult): string[] {
  const unlisted = changes - calls.reduce((sum, { count }) => sum + count, 0);
  const lines = calls.flatMap((call, index) => [
    line(call),
    // Neighbours with the same reason give it once.
    ...calls[index + 1]?.cause === call.cause ? [] : [style.dim(`      ${asLine(call.cause, 200)}`)],
  ]);
  return unlisted
    ? [style.dim(`  ${counted(unlisted, "earlier call")} left out; --limit N lists more`), ...lines]
    : lines;
}

function line({ id, time, was, now, call, count, treeChanged, partial }: ChangedCall): string {
  const remarks = [count > 1 && `${grouped(count)} times`, treeChanged && "tree changed", partial && "input cut"]
    .filter(Boolean).join(", ");
  return [
    `${treeChanged ? "~" : " "} ${id ? `${style.cyan(id)} ` : ""}${style.dim(localTime(time).slice(0, 16))}`,
    `${was} → ${VERDICT_STYLE[now](now)}`,
    asLine(call, 120),
    ...remarks ? [style.dim(`(${remarks})`)] : [],
  ].join("  ");
}
