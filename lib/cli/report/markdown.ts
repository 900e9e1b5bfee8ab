import { counted, grouped } from "../../base/words.ts";
import { skippedLines, stoppingGates } from "./describe.ts";
import { overridesOf } from "./gate_stats.ts";
import { code, table } from "./markdown_text.ts";
import type { Push } from "./pushes.ts";
import { FOLLOW_UPS } from "./stops.ts";
import type { Summary } from "./summary.ts";
import { minuteOf, overrideWays, period, progressText, receiptText, timeZone } from "./wording.ts";

const LISTED = 10;
const MAX_TEXT = 100;

const short = (text: string) => code(text, MAX_TEXT);

/** A summary for a pull request. Every text from the ledger is in a code span. */
export function reportMarkdown(summary: Summary): string {
  const { project, from, totals, stops, pushes, runs, weakenings, gates, neverFired } = summary;
  const skipped = totals.skipped ? [[skippedLines(totals.skipped)]] : [];
  const titled = (title: string, count: number, head: string[], rows: string[][], most = LISTED) =>
    !rows.length ? [] : [
      [`### ${title}`],
      table(head, rows.slice(0, most)),
      ...count > most ? [[`Only the first ${most} are listed. \`gatekit report --out FILE\` has more.`]] : [],
    ];
  const fired = gates.filter((stat) => stat.stopped + stat.warned + overridesOf(stat) > 0);
  const blocks = !from ? [["Nothing is recorded yet. The ledger fills as an agent works in this project."]] : [
    [headline(summary)],
    ...titled("Pushes", pushes.length, ["When", "Push", "Evidence"], pushes.map(pushRow)),
    ...titled(
      "Stopped",
      totals.stopped,
      ["When", "Gate", "What", "What followed"],
      stops.map(({ time, findings, text, sequel }) => [
        minuteOf(time),
        stoppingGates(findings).map(short).join(", "),
        short(text),
        FOLLOW_UPS[sequel],
      ]),
    ),
    ...titled(
      "Easier to pass",
      weakenings.length,
      ["Where", "What"],
      weakenings.map(({ place, message }) => [short(place), code(message, 3 * MAX_TEXT)]),
    ),
    ...titled(
      "Pipelines",
      runs.length,
      ["Started", "Pipeline", "Progress"],
      runs.map((run) => [minuteOf(run.from), short(run.pipeline), progressText(run)]),
    ),
    ...titled(
      "Gates",
      fired.length,
      ["Gate", "Stopped", "Warned", "Overridden"],
      fired.map((stat) => [
        short(stat.gate) + (stat.noisy ? " (noisy)" : ""),
        grouped(stat.stopped),
        grouped(stat.warned),
        overridesOf(stat) ? overrideWays(stat) : "0",
      ]),
      3 * LISTED,
    ),
    ...neverFired.rules.length ? [[`Rules that never fired: ${neverFired.rules.map(short).join(", ")}.`]] : [],
  ];
  return [[`## gatekit: ${short(project)}`], ...blocks, ...skipped].map((lines) => lines.join("\n")).join("\n\n");
}

function headline({ from, to, totals }: Summary): string {
  const [stopped, warned, overridden] = [totals.stopped, totals.warned, totals.overridden].map(grouped);
  const scope = `${counted(totals.calls, "call")} in ${counted(totals.sessions, "session")}, ${period(from!, to!)}`;
  return `${scope} (${timeZone()}): **${stopped} stopped**, ${warned} warned, ${overridden} overridden.`;
}

function pushRow(push: Push): string[] {
  return [minuteOf(push.time), short(push.text) + (push.ending === "failure" ? " (failed)" : ""), evidenceCell(push)];
}

function evidenceCell({ evidence, time }: Push): string {
  return evidence.slice(0, 3).map(({ summary, commit, checks }) => {
    const receipts = checks.slice(0, LISTED).map((one) => short(`${one.check}: ${receiptText(one, time)}`));
    return receipts.length
      ? receipts.join(", ") + (commit ? ` on ${code(commit.slice(0, 10))}` : "")
      : code(summary, 200);
  }).join("; ") || "None recorded";
}
