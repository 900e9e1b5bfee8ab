import { relativeTo } from "../../../lib/base/path.ts";
import { counted } from "../../../lib/base/words.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import { predictionOf } from "../../../lib/simulate/changes.ts";
import { changedText } from "../../../lib/simulate/file_states.ts";
import { placeholdersIn, writtenText } from "./placeholders.ts";

/** A file that loses no more lines than this has had nothing left out of it. */
const FEW_LINES = 2;

export const gate: GateBody = gateBody({
  description: "Code is not replaced by a comment which says that the rest is unchanged.",
  why: "A model writes out the function that it changed, and a comment in place of the other forty.",
  notes: [
    "It stops a change that adds such a line and drops three lines or more, so that the file shrinks or loses " +
    "most of what it had. A new file, a line that was there before and a code block in Markdown pass. It knows " +
    "English phrases only.",
  ],
  turnOff: "If your files rightly hold such comments, as a tutorial's may.",
  catches: ["echo '// ... rest of the file unchanged ...' > package.json"],
  spares: ["echo '// ... rest of the file unchanged ...' > docs/example.js"],
  async *check({ actions, deadline, event }) {
    const all = await actions(), prediction = predictionOf(all, deadline);
    const suspects = all.flatMap(({ writes }) => writes).filter((write) => placeholdersIn(writtenText(write)).length);
    for (const path of new Set(suspects.map(({ path }) => path))) {
      const { before, after } = await changedText(prediction.writeTo(path));
      const [had, has] = [before, after].map((text) => text.match(/\S(?:.*\S)?/g) ?? []);
      const [old, kept] = [new Set(had), new Set(has)];
      const placeholder = placeholdersIn(withoutExamples(path, after)).find((line) => !old.has(line));
      const dropped = had.filter((line) => !kept.has(line)).length;
      const isCut = had.length - has.length >= FEW_LINES || dropped * 2 > had.length;
      if (!placeholder || dropped <= FEW_LINES || !isCut) continue;
      yield {
        cause: `This would drop ${counted(dropped, "line")} of ${relativeTo(event.cwd, path)} and put ` +
          `${JSON.stringify(placeholder.slice(0, 80))} in their place. Nothing fills that in again.`,
        next: "Edit only the lines that change, or write the file out in full.",
        curable: true,
      };
    }
  },
});

/** A page may well show a shortened piece of code. */
function withoutExamples(path: string, text: string): string {
  return /\.(md|mdx|markdown)$/i.test(path) ? text.replace(/^\s*(```|~~~)[^]*?^\s*\1/gm, "") : text;
}
