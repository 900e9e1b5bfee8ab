import { ago } from "../../base/duration.ts";
import { counted } from "../../base/words.ts";
import { absolute } from "../../journal/entry.ts";
import { cliCommand } from "../../ledger/launcher.ts";
import { type CliCall, type Command, JSON_FLAG } from "../command.ts";
import { chosenSession, isOfSession, openJournals, SESSION_FLAG, shownPath } from "../journals.ts";
import { type ChangedByCall, describeGit, marksOf, sessionChanges } from "../session_changes.ts";
import { asLine, asText, print, printAll, printJson, style } from "../terminal.ts";

const LISTED_FILES = 20;
const LISTED_SESSIONS = 5;

export const command: Command = {
  details: "A file is marked `unpredicted` when its call did not say that it would change it. Secrets are not shown.",
  flags: {
    ...SESSION_FLAG,
    diff: { description: "Show each change line by line." },
    all: { description: `List every file of a call, not only the first ${LISTED_FILES}.` },
    ...JSON_FLAG,
  },
  examples: [
    ["changes", "what the latest session changed"],
    ["changes --diff", "the same, line by line"],
    ["changes --session 7c1e", "what another session changed"],
  ],
  readOnly: true,
  async run(call) {
    const open = await openJournals(call.project), journals = open.map(({ journal }) => journal);
    const session = chosenSession(call, open);
    const turns = session === undefined ? [] : await sessionChanges(journals, session, { diffs: call.has("diff") });
    const steps = journals.flatMap((journal) => journal.steps()).filter(isOfSession).sort((a, b) => b.time - a.time);
    const others = [...Map.groupBy(steps.filter((step) => step.session !== session), (step) => step.session!)]
      .map(([session, [{ time }]]) => ({ session, time: new Date(time).toISOString() }));
    if (call.has("json")) {
      printJson({ ok: true, session: session ?? null, turns, otherSessions: others });
      return true;
    }
    if (session === undefined) {
      print("The journal has no session yet. It begins with the next one that gatekit's hook sees.");
      return true;
    }
    const calls = turns.flatMap((turn) => turn.calls);
    const files = new Set(calls.flatMap(({ root, files }) => files.map(({ path }) => absolute(root, path))));
    const cli = (...words: string[]) => cliCommand(call.project, words, call.cwd);
    const which = call.has("session") ? ["--session", session] : [];
    printAll([
      `Session ${style.cyan(asLine(session))} changed ${counted(files.size, "file")}.`,
      ...turns.flatMap((
        { turn, calls },
      ) => ["", style.bold(`Turn ${turn}`), ...calls.flatMap((one) => callLines(call, one))]),
      ...calls.length
        ? ["", `To take back the last turn: ${cli("rewind", "turn", ...which)}`, `Or one call: ${cli("rewind")} ID`]
        : [],
      ...others.length ? ["", "Other sessions with changes, for --session:"] : [],
      ...others.slice(0, call.has("all") ? Infinity : LISTED_SESSIONS).map((one) =>
        `  ${asLine(one.session)}  ${ago(Date.parse(one.time))}`
      ),
    ]);
    return true;
  },
};

function callLines(cli: CliCall, { id, time, call, agent, root, files, git, takenBackBy }: ChangedByCall): string[] {
  const notes = [
    ago(Date.parse(time)),
    agent && `subagent ${asLine(agent)}`,
    root !== cli.project.root && `in ${shownPath(cli, root)}`,
    takenBackBy && `taken back by ${asLine(takenBackBy)}`,
  ].filter(Boolean);
  const shown = cli.has("all") || cli.has("diff") ? files : files.slice(0, LISTED_FILES);
  return [
    `  ${style.cyan(asLine(id))}  ${asLine(call, 80)}  ${style.dim(`(${notes.join(", ")})`)}`,
    ...shown.flatMap((file) => [
      `    ${file.change.padEnd(8)}  ${shownPath(cli, absolute(root, file.path))}  ${
        style.yellow(marksOf(file).join(", "))
      }`
        .trimEnd(),
      ...file.diff?.split("\n").map(diffLine) ?? [],
    ]),
    ...shown.length < files.length ? [style.dim(`    and ${files.length - shown.length} more; --all lists them`)] : [],
    ...git.flatMap((moves) => describeGit(moves, root)).map((text) => `    git       ${asLine(text)}`),
  ];
}

function diffLine(line: string): string {
  const paint = line[0] === "+" ? style.green : line[0] === "-" ? style.red : line[0] === " " ? String : style.dim;
  return `      ${paint(asText(line))}`;
}
