import { decodeText } from "../../base/files.ts";
import { groupsBeneath, signalGroups } from "./groups.ts";

/** How a command ended, and what it printed. */
export interface Execution {
  /** Why gatekit ended it, if it did. */
  ended?: "timeout" | "flood" | "interrupt";
  /** Absent when gatekit or a signal ended it. */
  exitCode?: number;
  signal?: string;
  /** Standard output alone. It may be a file that was saved as UTF-16 and is only passed on. */
  stdout: string;
  /** Standard output and standard error, line by line as they came. */
  output: string;
}

/** How to run a command. */
export interface LaunchOptions {
  cwd: string;
  env: Record<string, string>;
  timeout: number;
  signal?: AbortSignal;
  /** Hears of the output as it comes. */
  onOutput?(text: string): void;
}

/** The most output that one run may give. */
export const MAX_OUTPUT_BYTES = 32 * 2 ** 20;

const GRACE_MS = 1000;
const MAX_TIMER_MS = 2 ** 31 - 1;
/** A watcher waits on a pipe from gatekit and ends the group when it closes, so even `kill -9` leaves nothing behind. */
const WATCHED =
  `exec 3<&0 </dev/null; ( (trap '' TERM; read _ <&3; kill -KILL 0) >/dev/null 2>&1 & ); exec sh -c "$1" 3<&-`;

/** Runs a command in a process group of its own, with no input. Nothing of that group outlives the call. */
export async function runProcess(
  command: string,
  { cwd, env, timeout, signal, onOutput }: LaunchOptions,
): Promise<Execution> {
  const isWindows = Deno.build.os === "windows";
  const child = new Deno.Command(isWindows ? "cmd.exe" : "/bin/sh", {
    args: isWindows ? ["/d", "/s", "/c", `"${command}"`] : ["-c", WATCHED, "sh", command],
    windowsRawArguments: true,
    detached: !isWindows,
    cwd,
    env,
    clearEnv: true,
    stdin: isWindows ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();

  const result: Execution = { stdout: "", output: "" };
  const timers: ReturnType<typeof setTimeout>[] = [];
  let isOver = false, groups = [child.pid];
  const end = (why: Execution["ended"]) => {
    if (result.ended || (isOver && why !== "flood")) return;
    result.ended = why;
    groups = groupsBeneath(child.pid);
    signalGroups(groups, "SIGTERM");
    timers.push(setTimeout(() => signalGroups(groups, "SIGKILL"), GRACE_MS));
  };
  const interrupt = () => end("interrupt");
  timers.push(setTimeout(() => end("timeout"), Math.min(timeout, MAX_TIMER_MS)));
  signal?.addEventListener("abort", interrupt);
  if (signal?.aborted) interrupt();

  let bytes = 0;
  const stdout: Uint8Array<ArrayBuffer>[] = [];
  const readers = [child.stdout.getReader(), child.stderr.getReader()];
  const reading = Promise.all(readers.map(async (reader, stream) => {
    const decoder = new TextDecoder();
    let partial = "";
    for (let chunk; (chunk = (await reader.read()).value);) {
      if ((bytes += chunk.length) > MAX_OUTPUT_BYTES) {
        end("flood");
        continue;
      }
      const text = decoder.decode(chunk, { stream: true });
      const whole = text.lastIndexOf("\n") + 1;
      if (stream === 0) stdout.push(chunk);
      if (whole) result.output += partial + text.slice(0, whole);
      partial = whole ? text.slice(whole) : partial + text;
      onOutput?.(text);
    }
    if (partial) result.output += `${partial}\n`;
  }));

  const status = await child.status;
  isOver = true;
  if (!isWindows) signalGroups(groups, "SIGKILL");
  // A daemon that left the group may hold the pipes open.
  timers.push(setTimeout(() => readers.forEach((reader) => reader.cancel()), GRACE_MS));
  await reading;
  result.stdout = decodeText(await new Blob(stdout).bytes());
  if (!isWindows) await child.stdin.close();
  timers.forEach((timer) => clearTimeout(timer));
  signal?.removeEventListener("abort", interrupt);
  return result.ended
    ? result
    : { ...result, ...status.signal ? { signal: status.signal } : { exitCode: status.code } };
}
