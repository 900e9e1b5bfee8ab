import { isRecord } from "../../../lib/base/json.ts";
import { changedFiles } from "./changed_files.ts";
import { proseLines } from "./markdown.ts";
import { mayBeTyped } from "./prompts.ts";
import { sentencesOf } from "./sentences.ts";
import { clip, listedClipped } from "./wording.ts";
import { trackWork } from "./work.ts";
import { type GateBody, gateBody, type GateContext } from "../../../lib/engine/gate.ts";
import type { HookEvent } from "../../../lib/hosts/event.ts";
import { redact } from "../../../lib/ledger/redact.ts";

const DECIDES =
  /^(?:decision|decided|결정) ?:|\b(?:(?:I|we)(?:'ve| have)? (?:decided|chose|went with|settled on)|(?:let's|we'll) go with)\b|기로 (?:했|결정|하자)/i;
const MAX_DECISIONS = 5;
const MAX_FILES = 200;

export const gate: GateBody = gateBody({
  description: "The files that each turn changed, how the checks stand and what was decided go to the ledger.",
  why: "What a session decided is hard to find in its transcript.",
  notes: [
    "Decisions are your answers to the agent's questions, plans that you accept, and sentences such as \"Let's " +
    'go with" or "I chose".',
  ],
  turnOff: "If you never look back at sessions.",
  modeWhenOn: "observe",
  async *check(context: GateContext<unknown, { checks?: string; since?: number }>) {
    const { event } = context;
    for (const text of decisionsIn(event).slice(0, MAX_DECISIONS)) {
      const by = event.stop ? "agent" : event.tool ? "user" : "prompt";
      yield { fact: { kind: "decision", summary: clip(redact(text), 300), data: { by } } };
    }
    // Some hosts never report a session's end, and an interrupted turn has no stop.
    if (!event.stop && event.name !== "SessionEnd") return;
    const { files, time: since } = await changedFiles(context, { since: context.state?.since });
    if (files.length) {
      yield {
        fact: {
          kind: "files",
          summary: `Changed ${listedClipped(files, 10)}`,
          data: { files: files.slice(0, MAX_FILES) },
        },
        state: { ...context.state, since },
      };
    }
    if (!Object.keys(context.policy.checks).length) return;
    const standings = await (await import("./checks.ts")).standings(context);
    const checks = standings.map(({ check, state }) => `${check}: ${state}`).join(", ");
    if (checks === context.state?.checks) return;
    const data = Object.fromEntries(standings.map(({ check, state }) => [check, state]));
    yield { fact: { kind: "checks", summary: checks, data }, state: { checks, since } };
  },
});

function decisionsIn(event: HookEvent): string[] {
  const { tool, result, stop, prompt } = event;
  if (!tool) {
    const sentences = sentencesOf(stop?.message ?? (mayBeTyped(event) ? prompt ?? "" : ""));
    return sentences.filter(({ said }) => DECIDES.test(said) && !said.endsWith("?")).map(({ written }) => written);
  }
  const { plan } = trackWork({}, event) ?? {};
  if (plan) return [`Accepted the plan: ${proseLines(plan.text)[0]?.replace(/^#+ /, "") ?? ""}`];
  const answers = tool.group === "question" && isRecord(result?.output) && result.output.answers;
  if (!isRecord(answers)) return [];
  return Object.entries(answers).map(([asked, answer]) =>
    `${asked} ${typeof answer === "string" ? answer : JSON.stringify(answer)}`
  );
}
