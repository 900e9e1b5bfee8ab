import { GatekitError, messageOf } from "../../base/errors.ts";
import { dirname, resolvePath } from "../../base/path.ts";
import { counted } from "../../base/words.ts";
import { skippedLines } from "../report/describe.ts";
import { reportMarkdown } from "../report/markdown.ts";
import { reportPage } from "../report/page.ts";
import { summarize } from "../report/summary.ts";
import { type Command, UsageError } from "../command.ts";
import { entryFilter, SPAN_FLAGS } from "../entry_filter.ts";
import { projectGates, projectPolicy } from "../policy.ts";
import { asLine, mark, print, printJson } from "../terminal.ts";

export const command: Command = {
  details: "The page is one file that works offline. It holds the agent's commands, so read it before you share it.",
  flags: {
    out: { value: "FILE", description: "Write the report to this file. - is standard output." },
    markdown: { description: "Give a short summary for a pull request, not the page." },
    diff: { description: "Show each changed file line by line, without secrets." },
    ...SPAN_FLAGS,
    json: { description: "Print what the report is made from as JSON." },
  },
  examples: [
    ["report --out report.html", "the whole ledger as a page"],
    ["report --markdown --since 1d | gh pr comment --body-file -", "the last day, on a pull request"],
  ],
  readOnly: true,
  async run(call) {
    const { has, value, cwd, project } = call;
    const out = value("out") === "-" ? undefined : value("out");
    if (!["out", "markdown", "json"].some(has)) {
      throw new UsageError(
        "report needs --out FILE, --markdown or --json.",
        "For example: gatekit report --out report.html",
      );
    }
    if (has("json") && !out && (has("markdown") || has("out"))) {
      throw new UsageError("The report and the JSON cannot both go to standard output.", "Add --out FILE.");
    }
    const filter = entryFilter(call);
    const [inForce, gates] = await Promise.all([projectPolicy(project), projectGates(project)]);
    const summary = await summarize({ project, inForce, gates, wants: filter.matches, diffs: has("diff") });
    const text = () => has("markdown") ? reportMarkdown(summary) : reportPage(summary, filter.narrows);
    const path = out && resolvePath(cwd, out);
    if (path) save(path, await text());

    const { calls, sessions, skipped } = summary.totals;
    if (has("json")) printJson({ out: path, ...summary });
    else if (!out) print(await text());
    else {
      print(`${mark.good} Wrote ${asLine(out)}: ${counted(calls, "call")} in ${counted(sessions, "session")}.`);
      if (skipped) print(`${mark.note} ${skippedLines(skipped)}`);
    }
    return true;
  },
};

function save(path: string, text: string): void {
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, `${text}\n`);
  } catch (error) {
    throw new GatekitError(
      `Cannot write ${path}: ${messageOf(error)}.`,
      "Give --out the path of a file that you can write.",
    );
  }
}
