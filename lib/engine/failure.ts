import { explain, GatekitError, messageOf } from "../base/errors.ts";
import { TIMED_OUT, within } from "../base/timeout.ts";
import type { Host, Reply } from "../hosts/host.ts";
import { appendEntry } from "../ledger/append.ts";
import type { JudgedFinding } from "../ledger/entry.ts";
import type { Project } from "../ledger/project.ts";
import { PROBE_SESSION } from "../ledger/session.ts";
import { messageFor } from "./compose_answer.ts";

/** The failure may be that time ran out, so the answer does not wait long for the ledger. */
const RECORDING_MS = 2000;

/** What was learnt of an event before something failed. */
export interface PartialEvent {
  host?: Host;
  /** The host's name for the event. */
  hostName?: string;
  project?: Project;
  session?: string;
}

/**
 * The hook's one error boundary. A tool call that could not be judged is denied, and so is an event that might be
 * one. Any other event passes with a notice.
 */
export async function failureReply(error: unknown, { host, hostName, project, session }: PartialEvent): Promise<Reply> {
  const name = hostName === undefined ? "PreToolUse" : host ? host.events[hostName] : hostName;
  if (name === undefined) return {};
  const denies = /pre_?tool|beforetool/i.test(name);
  const finding: JudgedFinding = {
    gate: "gatekit",
    mode: denies ? "deny" : "observe",
    cause: error instanceof GatekitError ? error.message : `The hook failed: ${explain(error)}`,
    next: error instanceof GatekitError ? error.next : "Tell the user to run `gatekit doctor`.",
  };
  let text = messageFor(finding).slice(0, 2000);
  try {
    const entry = { event: name, host: host?.id, session, decision: denies ? "deny" : "pass" } as const;
    const store = session === PROBE_SESSION ? undefined : project?.store;
    const recording = store?.locked(() => appendEntry(store, { ...entry, findings: [finding] }));
    if (recording && await within(RECORDING_MS, recording) === TIMED_OUT) throw new Error("The ledger is locked.");
  } catch (unrecorded) {
    text += ` This could not be recorded: ${messageOf(unrecorded)}`;
  }

  // Exit 2 denies on every host, and exit 1 shows the text without blocking.
  if (!host) return { stderr: text, code: denies ? 2 : 1 };
  hostName ??= Object.keys(host.events).find((key) => host.events[key] === name)!;
  const source = { name: host.events[hostName], hostName, cwd: project?.root ?? "" };
  if (denies) return host.encode({ block: { kind: "deny", reason: text } }, source);
  return host.encode(host.can.noticeOn.includes(source.name) ? { notice: text } : {}, source);
}
