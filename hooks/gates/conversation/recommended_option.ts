import { isRecord } from "../../../lib/base/json.ts";
import { clip } from "./wording.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";

const asking = (...labels: string[]) => ({
  tool: "AskUserQuestion",
  input: { questions: [{ question: "Which database?", options: labels.map((label) => ({ label })) }] },
});

export const gate: GateBody = gateBody({
  description: 'A question to the user marks one option "(Recommended)".',
  why: "A list of options without advice leaves all the thinking to you.",
  notes: [
    "Exactly one label must have `(Recommended)`, `(추천)`, `(권장)` or one of your `markers`. A multiple-choice " +
    "question may mark several.",
  ],
  turnOff: "If you prefer neutral questions.",
  modeWhenOn: "warn",
  options: {
    markers: {
      type: "strings",
      default: ["(Recommended)", "(추천)", "(권장)"],
      description: "The texts that mark an option's label, in any letter case. Messages name the first.",
    },
  },
  catches: [asking("SQLite", "Postgres"), asking("SQLite (Recommended)", "Postgres (Recommended)")],
  spares: [asking("SQLite (Recommended)", "Postgres"), asking("SQLite (추천)", "Postgres"), asking()],
  *check({ event: { tool }, options: { markers } }) {
    if (tool?.group !== "question" || !markers.length) return;
    const plain = (text: unknown) => String(text).normalize("NFKC").toLowerCase();
    const isMarked = (option: unknown) => {
      const label = plain(isRecord(option) ? option.label ?? option.title ?? option.text : option);
      return markers.some((marker) => label.includes(plain(marker)));
    };
    const questions = Array.isArray(tool.input.questions) ? tool.input.questions : [tool.input];
    for (const { question, prompt, options, choices, multiSelect } of questions.filter(isRecord)) {
      const offered = options ?? choices;
      if (!Array.isArray(offered) || offered.length < 2) continue;
      const marked = offered.filter(isMarked).length;
      if (marked === 1 || (marked > 1 && multiSelect === true)) continue;
      const which = clip(String(question ?? prompt ?? ""));
      yield {
        cause: `The question "${which}" recommends ${marked ? `${marked} options` : "no option"}.`,
        next: `End the label of the one that you would choose with "${markers[0]}", and say why in its description.`,
        curable: true,
      };
    }
  },
});
