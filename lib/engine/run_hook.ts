import { GatekitError } from "../base/errors.ts";
import { writeAll } from "../base/files.ts";
import { isRecord, parseOrNothing } from "../base/json.ts";
import { isDenoTooOld } from "../base/version.ts";
import { unreadable } from "../hosts/payload.ts";
import type { Reply } from "../hosts/host.ts";
import { defaultHost } from "../hosts/registry.ts";
import type { Gate, LazyGate } from "./gate.ts";
import { handlePayload } from "./handle_payload.ts";

/** How to run a hook process. */
export interface HookOptions {
  /** The gates, in the order in which their messages appear. */
  gates: readonly (Gate | LazyGate)[];
}

const FLAGS = ["--contract", "--origin", "--home", "--tmp", "--xdg", "--gitconfig", "--off"];
/** Whatever was given up on, be it a read, a lock or a gate, was waited for longer than this. */
const SHORTEST_WAIT_MS = 3000;

/**
 * Runs as a host's hook: reads one event from standard input, prints one answer and sets the exit code. It never
 * throws. `gatekit init --entry FILE` wires a script that calls it.
 *
 * @example
 * ```ts
 * import { builtinGates, runHook } from "@gatekit/gatekit";
 *
 * export function main(): Promise<void> {
 *   return runHook({ gates: [...builtinGates] });
 * }
 * ```
 */
export async function runHook({ gates }: HookOptions): Promise<void> {
  // A file that is not there is an exception, several times a call, and nobody sees a hook's stack traces.
  Object.assign(Error, { stackTraceLimit: 0 });
  const reply = Deno.args[0] === "--describe" ? describe(gates) : await handleStdin(gates);
  for (const [stream, text] of [[Deno.stdout, reply.stdout], [Deno.stderr, reply.stderr]] as const) {
    if (!text) continue;
    const bytes = new TextEncoder().encode(`${text}\n`);
    writeAll(stream, bytes);
  }
  Deno.exitCode = reply.code ?? 0;
  // It would keep the process, and so the host, waiting. A plain exit is left to Deno, which then saves its code cache.
  if (performance.now() > SHORTEST_WAIT_MS) Deno.exit();
}

/** Tells the CLI of a team's own gates, so that it can check a policy that names them without importing them. */
function describe(gates: HookOptions["gates"]): Reply {
  return { stdout: JSON.stringify(gates.filter((gate) => !("load" in gate))) };
}

async function handleStdin(gates: HookOptions["gates"]): Promise<Reply> {
  const given: Record<string, string | undefined> = {};
  for (let at = 0; at < Deno.args.length; at++) {
    const [name, joined] = Deno.args[at].split(/=(.*)/s);
    if (FLAGS.includes(name)) given[name.slice(2)] = joined ?? Deno.args[++at];
    else given[name.startsWith("-") ? "unknown" : "event"] = name;
  }
  const { contract = defaultHost.id, origin = "local", unknown, xdg, gitconfig, ...rest } = given;
  if (isDenoTooOld()) return (await import("./old_deno.ts")).oldDenoReply(contract, rest.event);
  if (xdg || gitconfig) {
    (await import("../git/environment.ts")).passGitVariables({ XDG_CONFIG_HOME: xdg, GIT_CONFIG_GLOBAL: gitconfig });
  }
  return handlePayload({ ...rest, gates, contract, origin, cwd: Deno.cwd(), confined: true }, () => {
    if (unknown) throw new GatekitError(`The hook was started with the unknown flag ${unknown}.`, "Run init again.");
    return readPayload();
  });
}

async function readPayload(): Promise<Record<string, unknown>> {
  const buffer = new Uint8Array(2 ** 16);
  const size = Deno.stdin.readSync(buffer) ?? 0;
  const text = new TextDecoder().decode(buffer.subarray(0, size));
  // With this few brackets it is within every limit.
  const whole = text.split("{").length + text.split("[").length < 200 ? parseOrNothing(text) : undefined;
  const payload = whole ?? await (await import("./slow_input.ts")).readRest(buffer, size);
  if (!isRecord(payload)) throw unreadable("it is not a JSON object");
  return payload;
}
