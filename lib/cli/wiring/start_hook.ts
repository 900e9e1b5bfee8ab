// Starts a saved hook command as its host does.
import { GatekitError } from "../../base/errors.ts";
import { isRecord } from "../../base/json.ts";
import type { Host, Wiring } from "../../hosts/host.ts";
import type { OwnEntry } from "../../hosts/own_entries.ts";
import { gitBash, isOnPath } from "./on_path.ts";

/** What an installed hook printed. */
export interface HookRun {
  code: number;
  stdout: string;
  stderr: string;
}

const TIMEOUT_MS = 60_000;
const IS_WINDOWS = Deno.build.os === "windows";

/** Runs the hook command that is saved for an event, with that payload. Throws if the host's shell is missing. */
export async function sendInstalled(
  { name, wiring }: Host,
  entries: OwnEntry[],
  { event, payload }: { event: string; payload: object },
  { cwd, env: given }: { cwd: string; env?: Record<string, string> },
): Promise<HookRun | undefined> {
  const handler = entries.find((entry) => entry.event === event)?.handler ?? {};
  const { command, bash, powershell, args } = isRecord(handler.action) ? handler.action : handler;
  const saved = (IS_WINDOWS && powershell) || command || bash;
  if (typeof saved !== "string") return undefined;
  const env = { ...given, ...wiring.projectVariable && { [wiring.projectVariable]: cwd } };
  const line = wiring.expandsVariables ? expanded(saved, { ...Deno.env.toObject(), ...env }) : saved;
  const input = JSON.stringify(payload), isPowerShell = line.includes("$LASTEXITCODE");
  const file = isPowerShell && wiring.wrapPowerShell ? Deno.makeTempFileSync() : undefined;
  const [program, ...words] = Array.isArray(args)
    ? [line, ...args]
    : isPowerShell
    ? [powerShell(), "-NoProfile", "-Command", file ? wiring.wrapPowerShell!(line, file) : line]
    : [posixShell(wiring), "-c", line];
  try {
    if (file) Deno.writeTextFileSync(file, input);
    return await run(program, { args: words, cwd, env }, file ? "" : input);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new GatekitError(`${name} starts the hook with ${program}, which was not found.`, "Install it.");
  } finally {
    if (file) Deno.removeSync(file);
  }
}

/** Every Windows has the old PowerShell, and hosts prefer the new. */
const powerShell = () => IS_WINDOWS && !isOnPath("pwsh") ? "powershell" : "pwsh";

function posixShell({ anyShell, usesBash, usesGitBash }: Wiring): string {
  if (IS_WINDOWS) return (usesGitBash && gitBash()) || "sh";
  return (anyShell && Deno.env.get("SHELL")) || (usesBash ? "bash" : "sh");
}

function expanded(line: string, env: Record<string, string>): string {
  return line.replace(
    /\$(\w+)|\$\{(\w+)(?::-([^}]*))?\}/g,
    (all, bare, name, other) => env[bare ?? name] ?? other ?? all,
  );
}

async function run(program: string, options: Deno.CommandOptions, input: string): Promise<HookRun> {
  const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const child = new Deno.Command(program, { ...options, ...pipes, signal: AbortSignal.timeout(TIMEOUT_MS) }).spawn();
  // A command that cannot start closes its input early, which its exit code shows well enough.
  const sent = new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), sent]);
  const text = (bytes: Uint8Array) => new TextDecoder().decode(bytes).trim();
  return { code, stdout: text(stdout), stderr: text(stderr) };
}
