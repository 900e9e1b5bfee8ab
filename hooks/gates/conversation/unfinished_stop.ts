import { counted } from "../../../lib/base/words.ts";
import { checkBoxes, proseLines } from "./markdown.ts";
import { readNotes } from "./notes.ts";
import { configuredPlan } from "./plan.ts";
import { mayBeTyped } from "./prompts.ts";
import { sentencesOf } from "./sentences.ts";
import { claimsCompletion, closingQuestion, speaksOfMore } from "./stop_phrases.ts";
import { listedClipped } from "./wording.ts";
import { openItems, type TaskList, trackWork } from "./work.ts";
import { type Finding, type GateBody, gateBody, type GateContext } from "../../../lib/engine/gate.ts";
import type { Pattern } from "../../../lib/rules/rule.ts";

type Options = { plan: string[]; completion: Pattern[]; goOn: Pattern[]; builtIn: boolean };
type Context = GateContext<Options, TaskList & { reminder?: string }>;

export const gate: GateBody = gateBody({
  description: 'A stop that claims completion over open items, or asks "shall I go on?" mid-task, is sent back once.',
  why: 'An agent says "done" over open items, or stops to ask whether to go on.',
  notes: [
    "Open items are the agent's to-dos and the unchecked boxes in its message and the `plan`. `[-]` and " +
    "struck-out items count as dropped. The agent is reminded again at your next prompt.",
    "A real question, a plan that is only proposed, a turn that waits for background work, and phrases that are" +
    " negated, quoted or in a code block pass.",
    "It matches English and Korean phrases, so it misses unusual wording. In another language, give a pattern " +
    "an `except` for negations.",
  ],
  turnOff: "If you want it to check in often.",
  modeWhenOn: "deny",
  options: {
    plan: { type: "paths", default: [], description: "Plan files, whose unchecked boxes are open items." },
    completion: { type: "patterns", default: [], description: "Further phrases that claim completion." },
    goOn: { type: "patterns", default: [], description: "Further phrases that ask for leave to go on." },
    builtIn: { type: "boolean", default: true, description: "Use the built-in English and Korean phrases too." },
  },
  *check(context: Context) {
    const { event, state = {} } = context;
    const { reminder, ...work } = state;
    if (event.tool) {
      const next = trackWork(state, event);
      if (next) yield { state: next };
    } else if (event.stop) {
      const finding = event.stop.waiting || event.permissionMode === "plan" ? undefined : objection(context);
      if (!finding) return;
      yield { cause: finding.cause, next: finding.next, cap: 1 };
      yield { state: { ...work, reminder: finding.reminder }, only: ["deny"] };
    } else if (reminder && mayBeTyped(event)) {
      yield { context: `Your last turn was sent back. ${reminder}`, state: work, only: ["pass", "warn"] };
    }
  },
});

function objection(context: Context): Finding & { reminder: string } | undefined {
  const { event, options: { plan, completion, goOn, builtIn }, state, deadline } = context;
  const { message } = event.stop!;
  const sentences = sentencesOf(message).map(({ said }) => said).filter((said) => !/^(\[.?\]|[☐☑☒⬜])/.test(said));
  const question = closingQuestion(sentences, { builtIn, own: goOn, deadline });
  const claims = claimsCompletion(sentences, { builtIn, own: completion, deadline });
  if (question === "real" || (!question && !claims)) return undefined;

  const lists = [
    { name: "your to-do list", items: state?.todos ?? [] },
    { name: "your message", items: checkBoxes(proseLines(message)) },
    ...readNotes(context, configuredPlan(context, plan))
      .map(({ name, text }) => ({ name, items: checkBoxes(proseLines(text)) })),
  ].map((list) => ({ ...list, open: openItems(list.items) })).filter(({ open }) => open.length);
  const left = lists.map(({ name, open }) =>
    ` In ${name}, ${counted(open.length, "item")}: ${listedClipped(open, 5, "; ")}.`
  );

  if (claims) {
    return left.length
      ? {
        cause: `The message says that the work is done, but some is open.${left.join("")}`,
        next: "Finish it, tick off what is done, or tell the user plainly what is left and why.",
        reminder: "Say that work is done only when no item is open, and otherwise name what is left.",
      }
      : undefined;
  }
  // A plan of which nothing has begun is a proposal, and asking about it is right.
  const hasBegun = lists.some(({ items }) => items.some(({ status }) => status !== "open"));
  const isOwnPhrase = closingQuestion(sentences, { builtIn: false, own: goOn, deadline }) === "go-on";
  if (!hasBegun && !isOwnPhrase && !speaksOfMore(sentences)) return undefined;
  return {
    cause: `The message asks whether to go on in the middle of the task.${left.join("")}`,
    next: "Go on with what the user asked for. If something needs their decision, ask about that.",
    reminder: "Carry a task through without asking for leave to go on; ask only what the user must decide.",
  };
}
