import type { Answer } from "../hosts/host.ts";
import type { JudgedFinding } from "../ledger/entry.ts";
import { redact } from "../ledger/redact.ts";
import { CODE_LENGTH } from "../policy/grants.ts";
import type { Texts } from "./changes.ts";
import type { Decision } from "./decision.ts";
import type { DecisionInputs } from "./apply_policy.ts";

/** Past this, hosts give the model only a preview. */
const MAX_TEXT = 10_000;
const MAX_UNDELIVERED = 20;

/** A finding as the agent reads it. */
export function messageFor({ gate, cause, next, changed }: JudgedFinding): string {
  const note = changed && ["promotion", "unattended", "host"].includes(changed.by) ? changed.note : "";
  return redact([`[${gate}]`, cause, next, note].filter(Boolean).join(" "));
}

/** Words the one answer. Text that the host would drop on this event is kept in the session for a later one. */
export async function composeAnswer(
  { verdict, findings, call }: Pick<Decision, "verdict" | "findings" | "call">,
  texts: Texts,
  { context: { event, project }, session, can }: Pick<DecisionInputs, "context" | "session" | "can">,
): Promise<Answer> {
  const answer: Answer = {};
  const messages = (...modes: string[]) =>
    distinct(modes.flatMap((mode) => findings.filter((finding) => finding.mode === mode))).map(messageFor);

  if (verdict === "deny" || verdict === "ask") {
    let offer = "";
    if (call && verdict === "deny") {
      const { cliCommand } = await import("../ledger/launcher.ts");
      offer = `\nOnly the user can allow this call, once: \`${
        cliCommand(project, ["approve", call.slice(0, CODE_LENGTH)])
      }\`.`;
    }
    answer.block = { kind: verdict, reason: fit(messages("deny", "ask"), MAX_TEXT - offer.length) + offer };
  }

  const { undelivered } = session;
  const released = findings.filter(({ changed }) => changed?.by === "cap");
  const forPerson = [
    ...texts.notices,
    ...released.map(({ gate, cause, changed }) => `[${gate}] ${cause} ${changed!.note}`),
    // After a stop the model may not get another turn.
    ...event.stop ? messages("warn") : [],
  ];
  // A host with no channel to the person leaves only the model to pass a notice on.
  const relayed = can.noticeOn.length ? [] : forPerson.splice(0).map((notice) => `Tell the user: ${notice}`);
  const forModel = [...messages("warn"), ...texts.context, ...relayed];
  const room = () => MAX_TEXT - (answer.block?.reason.length ?? 0) - (answer.context?.length ?? 0);

  if (!can.contextOn.includes(event.name) || (event.name === "UserPromptSubmit" && answer.block)) {
    undelivered.context = keep([...undelivered.context, ...forModel]);
  } else {
    // What waits was meant for the main agent.
    answer.context = fit([...event.agent ? [] : undelivered.context.splice(0), ...forModel], room()) || undefined;
  }
  if (!can.noticeOn.includes(event.name)) undelivered.notices = keep([...undelivered.notices, ...forPerson]);
  else answer.notice = fit([...undelivered.notices.splice(0), ...forPerson], room()) || undefined;
  if (can.replaceOutput) answer.output = texts.output;
  return answer;
}

/** When the analysis itself fails, every gate reports the same cause. Behind a locked gate, it has no next step. */
function distinct(findings: JudgedFinding[]): JudgedFinding[] {
  const seen = new Set(findings.filter(({ next }) => next).map(({ cause }) => cause));
  return findings.filter(({ cause, next }) => !seen.has(cause + next) && seen.add(cause + next));
}

function keep(texts: string[]): string[] {
  return [...new Set(texts)].slice(-MAX_UNDELIVERED).map((text) => fit([text], MAX_TEXT));
}

/** Redacts, then shortens the longest texts first, so that one long message cannot crowd out the others. */
function fit(texts: string[], room: number): string {
  const safe = [...new Set(texts)].slice(0, 40).map(redact);
  const joined = (most: number) => safe.map((text) => shorten(text, most)).join("\n");
  let most = room;
  while (most > 1 && joined(most).length > room) most = Math.floor(most * 0.9);
  return most > 1 ? joined(most) : "";
}

/** Cuts from the middle, since a message ends with the next step. */
function shorten(text: string, most: number): string {
  if (text.length <= most) return text;
  const tail = Math.floor(most / 3);
  return `${text.slice(0, most - tail - 1)}…${text.slice(text.length - tail)}`.toWellFormed();
}
