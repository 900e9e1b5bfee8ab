import { quoteValue } from "../base/json.ts";
import { resolvePath } from "../base/path.ts";
import { homeOf, unreadable } from "../hosts/payload.ts";
import type { EventSource, Reply } from "../hosts/host.ts";
import { defaultHost, loadHost, senderOf } from "../hosts/registry.ts";
import { openProject } from "../ledger/project.ts";
import { Store } from "../ledger/store.ts";
import type { PartialEvent } from "./failure.ts";
import type { Gate, LazyGate } from "./gate.ts";
import { processEvent } from "./process_event.ts";

/** How a hook was set up. */
export interface Setup {
  gates: readonly (Gate | LazyGate)[];
  /** The id of the host that it was wired for. */
  contract: string;
  /** Which kind of wiring started it. */
  origin: string;
  /** The event that it was wired for, in case the payload does not say. */
  event?: string;
  /** A directory in the session's project. */
  cwd: string;
  /** The process may write only beneath `cwd`, so the state goes there even if that is not the root. */
  confined: boolean;
  home?: string;
  tmp?: string;
  /** The value of `GATEKIT_OFF`. */
  off?: string;
}

type ReadPayload = () => Record<string, unknown> | Promise<Record<string, unknown>>;

/** Takes one payload to one reply in its host's own form. It never throws. */
export async function handlePayload(setup: Setup, readPayload: ReadPayload): Promise<Reply> {
  const attempt: PartialEvent = { hostName: setup.event };
  try {
    return await decodeAndProcess(setup, readPayload, attempt);
  } catch (error) {
    return (await import("./failure.ts")).failureReply(error, attempt);
  }
}

async function decodeAndProcess(setup: Setup, readPayload: ReadPayload, attempt: PartialEvent): Promise<Reply> {
  const wiredFor = attempt.host = await loadHost(setup.contract);
  const cwd = resolvePath(setup.cwd, setup.cwd);
  const project = attempt.project = openProject(cwd, { home: setup.home, tmp: setup.tmp });
  if (setup.confined && project.root !== cwd) project.store = new Store(resolvePath(cwd, ".gatekit"));

  const payload = await readPayload();
  const host = attempt.host = await senderOf(payload, wiredFor);
  const hostName = payload.hook_event_name ?? host.eventOf?.(payload) ?? setup.event;
  if (typeof hostName !== "string") throw unreadable(`"hook_event_name" must be a string, got ${quoteValue(hostName)}`);
  attempt.hostName = hostName;
  if (typeof payload.session_id === "string") attempt.session = payload.session_id;
  if (!Object.hasOwn(host.events, hostName)) return {};

  const source: EventSource = { name: host.events[hostName], hostName, cwd };
  const event = await host.decode(payload, source);
  if (!event) return host.encode({}, source);
  // Wiring that was pasted by hand may not pass the home folder, but hosts keep their transcripts beneath it.
  project.home ??= homeOf(host, resolvePath(cwd, event.transcript ?? "/"));
  const decision = await processEvent(event, {
    project,
    gates: setup.gates,
    can: { ...host.can, ...host.canFor?.(payload) },
    switchedOff: setup.off?.split(/[\s,]+/).filter(Boolean),
    origin: `${wiredFor.id} ${setup.origin}`,
    settles: host === defaultHost && wiredFor === host,
    commit: true,
  });
  return host.encode(decision.answer, source, event);
}
