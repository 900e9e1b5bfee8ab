import { sha256 } from "../../../lib/base/hash.ts";
import { correctionIn, tellingWords } from "./correction_phrases.ts";
import { mayBeTyped } from "./prompts.ts";
import { recur } from "./recurrence.ts";
import { clip } from "./wording.ts";
import { type GateBody, gateBody, type GateContext } from "../../../lib/engine/gate.ts";
import { redact } from "../../../lib/ledger/redact.ts";
import type { Pattern } from "../../../lib/rules/rule.ts";

type Options = { phrases: Pattern[]; builtIn: boolean; suggestAfter: number };

const MAX_SCHEDULED = 50;

export const gate: GateBody = gateBody({
  description: "The user's corrections go to the ledger, and one that recurs brings the suggestion to write a rule.",
  why: "You correct the same mistake in one session after another.",
  notes: [
    'It looks for sentences such as "No, use pnpm" and "I told you", and redacts secrets. Two count as the same' +
    " when they have much the same words.",
  ],
  turnOff: "If your prompts should stay out of the ledger.",
  modeWhenOn: "warn",
  options: {
    phrases: { type: "patterns", default: [], description: "Further phrases that mark a correction." },
    builtIn: { type: "boolean", default: true, description: "Use the built-in English and Korean phrases too." },
    suggestAfter: {
      type: "number",
      default: 2,
      description: "How many like corrections bring a suggestion. 0: never.",
    },
  },
  // The state is the hashes of the prompts that the model scheduled, which come back looking like typed ones.
  async *check({ event, project, options, deadline, mode, state: scheduled = [] }: GateContext<Options, string[]>) {
    const prompt = event.tool ? event.tool.input.prompt : event.prompt;
    const phrases = { builtIn: options.builtIn, own: options.phrases, deadline };
    const found = typeof prompt === "string" && correctionIn(prompt, phrases);
    if (!found || event.tool?.group === "delegation") return;
    const hash = await sha256(found);
    if (event.tool) return yield { state: [...scheduled, hash].slice(-MAX_SCHEDULED) };
    if (!mayBeTyped(event) || scheduled.includes(hash)) return;

    const text = clip(redact(found), 300);
    const only = ["pass", "warn"] as const;
    yield { fact: { kind: "correction", summary: text }, only };
    const words = tellingWords(text);
    if (!words.length) return;
    const { count, isDue, commit } = recur(project.store, "corrections", {
      words,
      times: 1,
      after: options.suggestAfter,
    });
    yield { commit, only };
    if (!isDue) return;
    const summary =
      `A correction like "${text}" has come up ${count} times. A rule in gatekit.jsonc would make it hold.`;
    yield { fact: { kind: "suggestion", summary }, notice: mode === "observe" ? undefined : summary, only };
    yield { context: `${summary} When the work is done, offer to write one for the user to approve.`, only };
  },
});
