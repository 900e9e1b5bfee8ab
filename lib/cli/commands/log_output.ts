import type { LedgerEntry } from "../../ledger/entry.ts";
import { entryId, entrySubject, localTime } from "../report/describe.ts";
import type { CliCall } from "../command.ts";
import { basename } from "../../base/path.ts";
import type { WorktreeEntry } from "../ledgers.ts";
import { shortCommand } from "../wiring/on_path.ts";
import { asLine, print, printError, style, VERDICT_STYLE } from "../terminal.ts";
import { outcomeOfChecks } from "../check_status.ts";

/** What `log` knows once it has written what the ledger held. */
export interface LogTotals {
  shown: number;
  skipped: number;
  /** Earlier entries match too. */
  more: boolean;
}

/** One of the forms in which `log` writes. */
export interface LogOutput {
  write(entries: LedgerEntry[]): void | Promise<void>;
  end(totals: LogTotals): void;
}

/** One line an entry, cut to the terminal's width. The hints go to standard error, so a pipe gets entries only. */
export function textOutput({ project, cwd, has }: CliCall, narrows: boolean): LogOutput {
  const isTerminal = Deno.stdout.isTerminal();
  const width = isTerminal && Deno.consoleSize().columns || 400;
  const named = (...args: string[]) => `\`${shortCommand(project, args, cwd)}\``;
  let latest: LedgerEntry | undefined;

  function line(entry: WorktreeEntry): string {
    const { decision, findings = [], facts = [], notices = [] } = entry;
    const mode = decision === "pass" && findings.length ? "observe" : decision;
    const session = asLine(entry.session || "-").slice(0, 8).padEnd(8);
    const time = localTime(entry.time).slice(width < 100 ? 5 : 0);
    const gates = asLine([...new Set(findings.map(({ gate }) => `[${gate}] `))].join(""), 60);
    const room = Math.max(20, width - time.length - gates.length - 27);
    const finding = findings.find((one) => one.mode === mode) ?? findings[0];
    const why = finding?.cause ?? (facts.map(({ summary }) => summary).join("; ") || notices[0]);
    const place = entry.worktree ? `(${basename(entry.worktree)}) ` : "";
    const subject = asLine(
      place + entrySubject(entry, entry.worktree ?? project.root),
      why && !isTerminal ? room >> 1 : room,
    );
    const reason = why && room - subject.length > 12 ? `  ${asLine(why, room - subject.length - 2)}` : "";
    return `${style.cyan(entryId(entry))} ${style.dim(`${time} ${session}`)} ${
      outcomeOfChecks(entry, 7) ?? VERDICT_STYLE[mode](mode.padEnd(7))
    } ` +
      `${gates && style.bold(gates)}${subject}${reason && style.dim(reason)}`;
  }

  return {
    write(entries) {
      latest = entries.findLast(({ decision }) => decision !== "pass") ?? entries.at(-1);
      print(...entries.map(line));
    },
    end({ more }) {
      if (has("follow")) return printError("Waiting for new entries. Ctrl-C ends it.");
      if (latest) {
        const earlier = more ? " --limit N or --all shows earlier ones." : "";
        return printError(`${named("log", entryId(latest))} shows that entry in full.${earlier}`);
      }
      if (narrows) return print("No entry matches.");
      print(
        "The ledger has no calls yet. It fills as an agent works here.",
        `${named("doctor")} checks that the hooks run.`,
        `${named("replay", "--transcripts")} shows what the gates would have done in earlier sessions.`,
      );
    },
  };
}

/** One JSON document, written as it is read. When following it could never end, so each entry is a line by itself. */
export function jsonOutput({ has }: CliCall): LogOutput {
  const encode = (entry: LedgerEntry) =>
    // JSON leaves the controls above ASCII as they are, and a terminal would obey them.
    JSON.stringify({ id: entryId(entry), ...entry }).replace(
      /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
      (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  if (has("follow")) return { write: (entries) => print(...entries.map(encode)), end() {} };
  const opening = '{"entries": [';
  let held: string | undefined;
  return {
    write(entries) {
      const lines = entries.map(encode);
      const last = lines.pop();
      print(held === undefined ? opening : `${held},`, ...lines.map((text) => `${text},`));
      held = last;
    },
    end: ({ skipped, more }) => print(held ?? opening, `], "more": ${more}, "skipped": ${skipped}}`),
  };
}
