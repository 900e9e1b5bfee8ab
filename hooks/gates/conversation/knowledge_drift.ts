import { lstat } from "../../../lib/base/files.ts";
import { driftOf, readLog } from "./knowledge_base.ts";
import { filesBeneath, located, readNote } from "./notes.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";

export const gate: GateBody = gateBody({
  description: "A session starts with one line for each knowledge base that has drifted from its log's last baseline.",
  why: "A wiki's index goes stale as pages are added.",
  notes: [
    "A knowledge base is a folder with `index.md` and `log.md`, and its pages are the other `.md` files beneath" +
    " it, outside hidden folders. An entry of the log starts with a date, year first.",
    "A line such as `baseline pages=42 newest=2026-03-01`, or `## [2026-03-01] baseline | 42 pages`, records " +
    "when the index was last checked. The base has drifted when the page count is another, or an entry is " + "later.",
  ],
  turnOff: "If you keep no such wiki.",
  modeWhenOn: "warn",
  options: {
    folders: {
      type: "strings",
      default: ["wiki", "kb", "knowledge", "docs"],
      description: "Folders with index.md and log.md, from the project's root or from ~/.",
    },
  },
  *check(context) {
    for (const folder of context.options.folders) {
      const dir = located(context, folder);
      const [index, logFile] = [`${dir}/index.md`, `${dir}/log.md`];
      const note = lstat(index) && readNote(context, logFile);
      if (!note) continue;
      const log = readLog(note.text);
      const pages = filesBeneath(context, dir)
        .filter((path) => /\/[^./][^/]*\.md$/i.test(path) && path !== index && path !== logFile).length;
      const line = `\`baseline pages=${pages}${log.newest ? ` newest=${log.newest}` : ""}\``;
      const drift = driftOf(log, pages).join(", and ");
      if (drift) {
        yield {
          context: `The knowledge base ${folder} has drifted from its baseline: ${drift}. ` +
            `Once its index.md is up to date, add ${line} to its log.md.`,
        };
      } else if (!log.baseline && note.isWhole && context.event.source !== "compact") {
        yield { notice: `${note.name} has no baseline to compare with. Add the line ${line}.` };
      }
    }
  },
});
