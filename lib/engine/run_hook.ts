import { GatekitError } from "../base/errors.ts";
import { isRecord, quoteValue } from "../base/json.ts";
import { resolvePath } from "../base/path.ts";
import { unreadable } from "../hosts/fields.ts";
import type { EventSource, Reply } from "../hosts/host.ts";
import { loadHost } from "../hosts/registry.ts";
import { openProject } from "../ledger/project.ts";
import { Store } from "../ledger/store.ts";
import type { Attempt } from "./failure.ts";
import type { Gate, LazyGate } from "./gate.ts";
import { processEvent } from "./process_event.ts";

/** How to run a hook process. */
export interface HookOptions {
  /** The gates, in the order in which their messages appear. */
  gates: readonly (Gate | LazyGate)[];
}

const FLAGS = ["--contract", "--home", "--tmp", "--off"];
const MAX_PAYLOAD_BYTES = 32 * 2 ** 20;

/**
 * Runs as a host's hook: reads one event from standard input, prints one answer and sets the exit code. It never
 * throws. It takes `[--contract HOST] [--home DIR] [--tmp DIR] [--off GATES] [EVENT]` from the command line.
 */
export async function runHook({ gates }: HookOptions): Promise<void> {
  const attempt: Attempt = {};
  let reply: Reply;
  try {
    reply = await answerEvent(gates, attempt);
  } catch (error) {
    reply = await (await import("./failure.ts")).answerFailure(error, attempt);
  }
  for (const [stream, text] of [[Deno.stdout, reply.stdout], [Deno.stderr, reply.stderr]] as const) {
    const bytes = text ? new TextEncoder().encode(`${text}\n`) : [];
    for (let done = 0; done < bytes.length;) done += stream.writeSync((bytes as Uint8Array).subarray(done));
  }
  Deno.exitCode = reply.code ?? 0;
}

async function answerEvent(gates: HookOptions["gates"], attempt: Attempt): Promise<Reply> {
  const flags = readArguments(attempt);
  const host = attempt.host = await loadHost(flags["--contract"] ?? "claude");
  const cwd = resolvePath(Deno.cwd(), Deno.cwd());
  const project = attempt.project = openProject(cwd, { home: flags["--home"], tmp: flags["--tmp"] });
  // Deno lets the hook write only beneath the directory that it was started in.
  if (project.root !== cwd) project.store = new Store(resolvePath(cwd, ".gatekit"));

  const payload = readPayload();
  const named = payload.hook_event_name ?? attempt.hostName;
  if (typeof named !== "string") throw unreadable(`"hook_event_name" must be a string, got ${quoteValue(named)}`);
  attempt.hostName = named;
  if (typeof payload.session_id === "string") attempt.session = payload.session_id;
  if (!Object.hasOwn(host.events, named)) return {};

  const source: EventSource = { name: host.events[named], hostName: named, cwd };
  const event = await host.decode(payload, source);
  if (!event) return {};
  // Wiring that was pasted by hand may not pass the home folder, but hosts keep their transcripts beneath it.
  project.home ??= /^(.+?)\/\.[a-z]+\/projects\//.exec(resolvePath(cwd, event.transcript))?.[1];
  const switchedOff = flags["--off"]?.split(/[\s,]+/).filter(Boolean);
  const { answer } = await processEvent(event, { project, gates, can: host.can, switchedOff, commit: true });
  return host.encode(answer, source);
}

function readArguments(attempt: Attempt): Record<string, string | undefined> {
  const flags: Record<string, string | undefined> = {};
  let unknown: string | undefined;
  for (let at = 0; at < Deno.args.length; at++) {
    const [name, joined] = Deno.args[at].split(/=(.*)/s);
    if (FLAGS.includes(name)) flags[name] = joined ?? Deno.args[++at];
    else if (name.startsWith("-")) unknown ??= name;
    else attempt.hostName = name;
  }
  if (unknown) throw new GatekitError(`The hook was started with the unknown flag ${unknown}.`, "Run init again.");
  return flags;
}

function readPayload(): Record<string, unknown> {
  let buffer = new Uint8Array(2 ** 16);
  let size = 0;
  for (let count; (count = Deno.stdin.readSync(buffer.subarray(size)));) {
    if ((size += count) < buffer.length) continue;
    if (size >= MAX_PAYLOAD_BYTES) {
      throw new GatekitError(`The event is larger than ${MAX_PAYLOAD_BYTES / 2 ** 20} MB.`, "Use smaller calls.");
    }
    buffer = new Uint8Array(buffer.buffer.transfer(size * 2));
  }
  const text = new TextDecoder().decode(buffer.subarray(0, size));
  if (!text.trim()) throw unreadable("it is empty");
  let payload: unknown;
  try {
    payload = JSON.parse(text);
  } catch {
    // The parser's own message quotes the input, which may hold a secret.
    throw unreadable("it is not JSON");
  }
  if (!isRecord(payload)) throw unreadable("it is not a JSON object");
  return payload;
}
