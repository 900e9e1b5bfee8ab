import { GatekitError } from "../../base/errors.ts";
import { relativeTo } from "../../base/path.ts";
import { shellWords } from "../../base/quote.ts";
import { repoAt } from "../../git/locate.ts";
import { currentBranch } from "../../git/refs.ts";
import { absolute } from "../../journal/entry.ts";
import { type Choice, type Part, partsOf, rewind } from "../../journal/rewind.ts";
import { isWork } from "../../journal/rewind_plan.ts";
import type { Outcome } from "../../journal/rewind_plan.ts";
import { cliCommand } from "../../ledger/launcher.ts";
import { redact } from "../../ledger/redact.ts";
import { type CliCall, type Command, JSON_FLAG } from "../command.ts";
import { gitAdvice } from "../git_advice.ts";
import { openJournals, SESSION_FLAG, shownPath } from "../journals.ts";
import { describeGit } from "../session_changes.ts";
import { asLine, columns, confirm, isInteractive, mark, printAll, printJson, titled } from "../terminal.ts";
import { choose } from "./rewind_choice.ts";

const LISTED = 40;

export const command: Command = {
  words: "turn [NUMBER] | session | ID",
  details: "It restores what was changed or deleted and removes what was made. Later edits by others stay: in the " +
    "same file they are merged, or the file is left and named. It changes neither commits nor the index. A rewind " +
    "can be taken back, and one that was killed is finished by running it again.",
  flags: {
    ...SESSION_FLAG,
    "dry-run": { description: "Show what it would do, and change nothing." },
    yes: { description: "Do not ask first at a terminal." },
    ...JSON_FLAG,
  },
  examples: [
    ["rewind turn", "take back the latest turn that changed a file"],
    ["rewind session --dry-run", "show what taking back the whole session would do"],
    ["rewind 3f2a9c1e", "take back one call, or an earlier rewind"],
  ],
  async run(call) {
    const journals = await openJournals(call.project), choice = choose(call, journals);
    const concerned = journals.filter(({ journal }) => journal.steps().some(choice.names));
    const asks = isInteractive() && !call.has("yes") && !call.has("json");
    if (call.has("dry-run") || asks) {
      const parts = (await Promise.all(concerned.map(({ journal }) => partsOf(journal, choice)))).flat();
      const hasWork = parts.some(({ outcomes }) => outcomes.some(isWork));
      if (call.has("dry-run") || !hasWork) return report(call, choice, parts, true);
      printAll([`Taking back ${choice.title} would:`, ...fileLines(call, parts, true)]);
      if (!confirm("Go ahead?", true)) throw new GatekitError("Nothing was changed.", "Run it again to go ahead.");
    }
    const parts: Part[] = [];
    for (const { project, limits } of concerned) parts.push(...await rewind(project, limits, choice));
    return report(call, choice, parts, false);
  },
};

function fileLines(call: CliCall, parts: Part[], isDry: boolean): string[] {
  const verbs = { restore: "Restored", remove: "Removed", merge: "Merged", leave: "Left" };
  const cli = (...words: string[]) => cliCommand(call.project, words, call.cwd);
  const unlisted = new Set(
    isDry ? [] : parts.flatMap(({ outcomes }) => outcomes)
      .filter(({ action, isFolder }) => !isFolder && (action === "restore" || action === "remove")).slice(LISTED),
  );
  const lines = parts.flatMap(({ root, outcomes }) =>
    outcomes.filter((one) => !unlisted.has(one)).flatMap(({ path, action, why, savedIn, rewoundBy, isFolder }) => {
      if (action === "unchanged" || isFolder) return [];
      const file = absolute(root, path), line = `${isDry ? action : verbs[action]} ${shownPath(call, file)}`;
      if (action !== "leave") {
        return `${isDry ? " " : mark.good} ${line}${action === "merge" ? ", keeping the later edits" : ""}`;
      }
      const next = rewoundBy ? cli("rewind", rewoundBy) : savedIn && cli("undo", savedIn, relativeTo(call.cwd, file));
      return [`${mark.bad} ${line}: ${why}.`, ...next ? [`    To take it back anyway: ${asLine(next)}`] : []];
    })
  );
  return unlisted.size ? [...lines, `${mark.good} Restored or removed ${unlisted.size} more`] : lines;
}

function report(call: CliCall, { title }: Choice, parts: Part[], isDry: boolean): boolean {
  const files = parts.flatMap(({ root, outcomes }) =>
    outcomes.filter(({ isFolder }) => !isFolder).map((one) => ({
      ...one,
      path: relativeTo(call.project.root, absolute(root, one.path)),
    }))
  );
  const pathsOf = (action: Outcome["action"]) => files.filter((one) => one.action === action).map(({ path }) => path);
  const left = files.filter(({ action }) => action === "leave").map(({ path, why }) => ({ path, why }));
  const git = parts.map(({ root, steps }) => {
    const moves = steps.flatMap(({ git }) => git ?? []), location = repoAt(root);
    const prefix = root === call.project.root ? "" : `cd ${shellWords([root])} && `;
    return {
      done: moves.flatMap((one) => describeGit(one, root)).map(redact),
      commits: moves.flatMap(({ commits = [] }) => commits.toReversed()).map(({ id, subject }) => ({
        id,
        subject: redact(subject),
      })),
      advice: gitAdvice(moves, location && currentBranch(location)).map(({ command, why }) => ({
        command: prefix + command,
        why,
      })),
    };
  });
  const advice = git.flatMap((one) => one.advice), ids = parts.flatMap(({ id }) => id ?? []);
  if (call.has("json")) {
    const [restored, removed, merged, unchanged] = (["restore", "remove", "merge", "unchanged"] as const).map(pathsOf);
    const commits = git.flatMap((one) => one.commits);
    printJson({ ok: !left.length, dryRun: isDry, restored, removed, merged, unchanged, left, commits, advice, ids });
    return !left.length;
  }
  const lines = fileLines(call, parts, isDry);
  printAll([
    !lines.length
      ? `The files are as they were before ${title}.`
      : isDry
      ? `Taking back ${title} would:`
      : `Taking back ${title}:`,
    ...lines,
    ...titled(
      "A rewind leaves git as it is. There, the calls:",
      git.flatMap(({ done }) => done).map((text) => `  ${asLine(text)}`),
    ),
    ...titled("To undo that:", columns(advice.map(({ command, why }) => [asLine(command), `# ${asLine(why)}`]), "  ")),
    ...ids.flatMap((id) => ["", `To take this back: ${cliCommand(call.project, ["rewind", id], call.cwd)}`]),
  ]);
  return !left.length;
}
