import type { LedgerEntry } from "../../ledger/entry.ts";
import { worktreesWith } from "../../journal/worktrees.ts";
import { fromTree, readLedgers } from "../ledgers.ts";
import { entryId, isNotable, skippedLines } from "../report/describe.ts";
import { type CliCall, type Command, UsageError } from "../command.ts";
import { entryFilter, limitOf, SPAN_FLAGS, VERDICT_FLAGS } from "../entry_filter.ts";
import { jsonOutput, type LogOutput, textOutput } from "./log_output.ts";
import { exitWhenUnread, printError } from "../terminal.ts";

const PAGE = 40;
const BATCH = 500;
const POLL_MS = 200;
/** Entries are in order of time, except where the clock was set back. */
const CLOCK_SLACK_MS = 86_400_000;

export const command: Command = {
  words: "[ID]",
  details:
    "Without an id it shows the latest page, from all worktrees. With one it shows that entry in full, and how to allow its call.",
  flags: {
    ...VERDICT_FLAGS,
    ...SPAN_FLAGS,
    limit: { value: "N", description: `Show the latest N entries. The default is ${PAGE}, and all for --otlp.` },
    all: { description: "Show every entry, also the uneventful ends of calls." },
    follow: { description: "Go on to show new entries as they come." },
    json: { description: "Print the entries as JSON. With --follow, one a line." },
    otlp: { description: "Print the entries as OpenTelemetry logs (OTLP/JSON), one request a line." },
    endpoint: { value: "URL", description: "With --otlp: post them to this collector." },
  },
  examples: [
    ["log --decision stopped --since 1d", "what was stopped in the last day"],
    ["log --gate lost-work --follow", "watch one gate"],
    ["log 4k7w2mq", "the full reason, and the command that allows the call"],
    ["log --otlp --since 1h --endpoint http://localhost:4318", "feed a collector"],
  ],
  readOnly: true,
  takesAnyState: true,
  async run(call) {
    const { words, has } = call;
    if (has("endpoint") && !has("otlp")) throw new UsageError("--endpoint needs --otlp.", "Add --otlp.");
    if (has("json") && has("otlp")) throw new UsageError("--json and --otlp are two formats.", "Choose one.");
    if (!words.length) return await list(call);
    if (words.length > 1 || has("otlp") || has("follow")) {
      throw new UsageError("log shows one entry at a time, as text or JSON.", "For example: gatekit log 4k7w2mq");
    }
    return (await import("./log_entry.ts")).showEntry(words[0], call);
  },
};

async function list(call: CliCall): Promise<boolean> {
  const { has } = call, trees = worktreesWith(call.project, ".gatekit");
  const filter = entryFilter(call);
  exitWhenUnread();
  // An export that follows starts at the present, so that starting it again does not send the past twice.
  const limit = limitOf(call, !has("otlp") ? PAGE : has("follow") && !has("since") ? 0 : Infinity);
  const output = await outputFor(call, filter.narrows);
  const showsAll = has("all") || has("json") || has("otlp");
  const isWanted = (entry: LedgerEntry) =>
    filter.matches(entry) && (showsAll || entry.event !== "PostToolUse" || isNotable(entry));

  let skipped = 0;
  const onSkipped = () => void skipped++;
  function mentionSkipped(): void {
    if (skipped) printError(skippedLines(skipped));
    skipped = 0;
  }
  /** One more than the limit, which shows that there are earlier ones. */
  function latest(newestFirst: Iterable<LedgerEntry>): LedgerEntry[] {
    const page: LedgerEntry[] = [];
    for (const entry of newestFirst) {
      if (Date.parse(entry.time) < filter.since - CLOCK_SLACK_MS) break;
      if (isWanted(entry)) page.push(entry);
      if (page.length > limit) break;
    }
    return page;
  }
  // Opened before the past is read, so that no entry falls between the two.
  using opened = new DisposableStack();
  const follow = has("follow") && await import("../../ledger/follow.ts");
  const followers = follow ? trees.map(({ store }) => opened.use(new follow.LedgerFollower(store, onSkipped))) : [];

  const page = limit < Infinity ? latest(readLedgers(trees, { newestFirst: true, onSkipped })) : undefined;
  const past = page?.slice(0, limit).reverse() ?? readLedgers(trees, { onSkipped }).filter(isWanted);
  const { shown, tail } = await send(past, output);
  output.end({ shown, skipped, more: (page?.length ?? 0) > limit });
  mentionSkipped();

  for (let seen = new Set(follow ? tail.map(entryId) : []); follow; seen = new Set()) {
    const fresh = followers.values().flatMap((one, at) => fromTree(one.fresh(), trees[at], at));
    await send(fresh.filter((entry) => isWanted(entry) && !seen.has(entryId(entry))), output);
    mentionSkipped();
    await new Promise((resume) => setTimeout(resume, POLL_MS));
  }
  return true;
}

async function outputFor(call: CliCall, narrows: boolean): Promise<LogOutput> {
  if (call.has("otlp")) return (await import("./log_otlp.ts")).otlpOutput(call);
  return call.has("json") ? jsonOutput(call) : textOutput(call, narrows);
}

/** Writes entries in batches. Gives their number, and the last of them. */
async function send(entries: Iterable<LedgerEntry>, output: LogOutput) {
  let shown = 0, previous: LedgerEntry[] = [], batch: LedgerEntry[] = [];
  for (const entry of entries) {
    shown++;
    if (batch.push(entry) < BATCH) continue;
    await output.write(batch);
    [previous, batch] = [batch, []];
  }
  if (batch.length) await output.write(batch);
  return { shown, tail: [...previous, ...batch] };
}
