import { GatekitError } from "../../base/errors.ts";
import type { LedgerEntry } from "../../ledger/entry.ts";
import { cliCommand } from "../../ledger/launcher.ts";
import { shellWords } from "../../base/quote.ts";
import { worktreesWith } from "../../journal/worktrees.ts";
import { readLedgers, type WorktreeEntry } from "../ledgers.ts";
import { CODE_LENGTH } from "../../policy/grants.ts";
import { entryId, localTime, stops } from "../report/describe.ts";
import type { CliCall } from "../command.ts";
import { asLine, asText, columns, print, printJson, style, titled, VERDICT_STYLE } from "../terminal.ts";
import { outcomeOfChecks } from "../check_status.ts";

/** Shows one entry in full. It is named by its id, or by the code in a stopped call's message. */
export function showEntry(name: string, { project, cwd, has }: CliCall): boolean {
  const wanted = name.toLowerCase();
  const trees = worktreesWith(project, ".gatekit");
  const entry = readLedgers(trees, { newestFirst: true })
    .find((one) => wanted.length === CODE_LENGTH ? one.call?.startsWith(wanted) : entryId(one) === wanted);
  if (!entry) {
    throw new GatekitError(`No entry has the id ${name}.`, "Copy an id from the first column of `gatekit log`.");
  }
  // A call is approved in the worktree that stopped it.
  const other = trees.find(({ root }) => root === entry.worktree);
  const words = entry.call && ["approve", entry.call.slice(0, CODE_LENGTH)];
  const approve = words &&
    (other ? `${shellWords(["cd", other.root])} && ${cliCommand(other, words)}` : cliCommand(project, words, cwd));
  if (has("json")) printJson({ id: entryId(entry), ...entry, approve });
  else print(...heading(entry), ...details(entry), ...wayOut(entry, approve));
  return true;
}

function heading(entry: WorktreeEntry): string[] {
  const gateTimes = Object.entries(entry.gateMs ?? {}).map(([gate, ms]) => `${gate} ${ms}`).join(", ");
  const rows = Object.entries({
    time: localTime(entry.time),
    event: [entry.event, entry.tool?.name, entry.outcome].filter(Boolean).join(", "),
    host: entry.host,
    session: entry.session,
    subagent: entry.agent,
    worktree: entry.worktree,
    directory: entry.cwd,
    took: entry.ms !== undefined && `${entry.ms} ms${gateTimes && ` (${gateTimes})`}`,
  }).flatMap(([label, text]) => text ? [[style.dim(label), asLine(text)]] : []);
  return [
    `${style.bold(entryId(entry))} ${outcomeOfChecks(entry) ?? VERDICT_STYLE[entry.decision](entry.decision)}`,
    ...columns(rows, "  "),
  ];
}

/** The bar keeps a call's own lines from passing for gatekit's. */
function behindBar(text: string): string[] {
  return asText(text).split("\n").map((line) => `  ${style.dim("│")} ${line}`);
}

function details({ tool, findings = [], facts = [], notices = [] }: LedgerEntry): string[] {
  const { command, ...rest } = tool?.input ?? {};
  const fields = Object.entries(typeof command === "string" ? rest : tool?.input ?? {})
    .map(([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`);
  const sections = {
    Call: [
      ...[...typeof command === "string" ? [command] : [], ...fields].flatMap(behindBar),
      ...tool?.cut ? ["  The call was longer than the ledger keeps."] : [],
    ],
    Findings: findings.flatMap(({ gate, mode, cause, next, changed }) => [
      `  ${VERDICT_STYLE[mode](mode)} [${asLine(gate)}]`,
      ...behindBar([cause, next, changed?.note].filter(Boolean).join("\n")),
    ]),
    Facts: facts.flatMap(({ gate, kind, summary }) => [asLine(`  ${kind} [${gate}]`), ...behindBar(summary)]),
    Notices: notices.flatMap(behindBar),
  };
  return Object.entries(sections).flatMap(([title, lines]) => titled(title, lines));
}

function wayOut({ event, decision }: LedgerEntry, approve: string | undefined): string[] {
  if (approve) return ["", "To allow this call once, run this and have the agent try again:", `  ${asLine(approve)}`];
  return event === "PreToolUse" && stops(decision) ? ["", "No one-time approval can lift this stop."] : [];
}
