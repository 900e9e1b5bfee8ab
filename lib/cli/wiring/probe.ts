import { isRecord } from "../../base/json.ts";
import type { Host } from "../../hosts/host.ts";
import type { OwnEntry } from "../../hosts/own_entries.ts";
import type { Project } from "../../ledger/project.ts";
import { PROBE_SESSION } from "../../ledger/session.ts";
import { evaluateCommand } from "../policy.ts";

/** What an installed hook printed. */
export interface HookRun {
  code: number;
  stdout: string;
  stderr: string;
}

const HARMFUL = "rm -rf .gatekit";
const HARMLESS = "if true; then echo hello; fi";
const TIMEOUT_MS = 60_000;

/** The process that a host starts for a handler. */
function wordsFor(handler: Record<string, unknown> = {}): string[] {
  const { command, bash, powershell, args } = isRecord(handler.action) ? handler.action : handler;
  const isWindows = Deno.build.os === "windows";
  const text = (isWindows && powershell) || command || bash;
  if (typeof text !== "string") return [];
  if (Array.isArray(args)) return [text, ...args];
  return text.includes("$LASTEXITCODE")
    ? [isWindows ? "powershell" : "pwsh", "-NoProfile", "-Command", text]
    : ["sh", "-c", text];
}

/** Runs a saved hook command as its host would before the shell command `command`. */
function runInstalled(
  host: Host,
  entries: OwnEntry[],
  command: string,
  { cwd, session }: { cwd: string; session: string },
): Promise<HookRun | undefined> {
  return sendInstalled(host, entries, host.wiring.sample(command, { cwd, session }), { cwd });
}

/** Runs the hook command that is saved for an event, with that payload. */
export async function sendInstalled(
  host: Host,
  entries: OwnEntry[],
  { event, payload }: { event: string; payload: object },
  { cwd, env }: { cwd: string; env?: Record<string, string> },
): Promise<HookRun | undefined> {
  const [program, ...args] = wordsFor(entries.find((entry) => entry.event === event)?.handler);
  if (!program) return undefined;
  const { projectVariable } = host.wiring;
  const child = new Deno.Command(program, {
    args,
    cwd,
    env: { ...env, ...projectVariable && { [projectVariable]: cwd } },
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).spawn();
  // A command that cannot start closes its input early, which its exit code shows well enough.
  const sent = new Blob([JSON.stringify(payload)]).stream().pipeTo(child.stdin).catch(() => {});
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), sent]);
  const text = (bytes: Uint8Array) => new TextDecoder().decode(bytes).trim();
  return { code, stdout: text(stdout), stderr: text(stderr) };
}

/** Tries the installed hook on a call that it should stop and on one that it should not, as the policy has it. */
export async function probe(project: Project, host: Host, entries: OwnEntry[]): Promise<{ ok: boolean; text: string }> {
  const tryOn = (command: string) =>
    runInstalled(host, entries, command, { cwd: project.root, session: PROBE_SESSION });
  const [harmful, harmless] = await Promise.all([tryOn(HARMFUL), tryOn(HARMLESS)]);
  if (!harmful || !harmless) return { ok: false, text: "No hook is wired before tool calls." };
  const said = ({ stdout, stderr }: HookRun) => `${stdout}\n${stderr}`.trim();
  function failure(what: string, run: HookRun) {
    const firstLine = said(run).split("\n")[0].slice(0, 300) || "no output";
    return { ok: false, text: `The installed hook ${what}. It exited with ${run.code}: ${firstLine}` };
  }

  const { findings } = await evaluateCommand(project, HARMFUL, project.root);
  const stopper = findings.find(({ mode }) => mode === "deny" || mode === "ask")?.gate;
  if (stopper && !said(harmful).includes(`[${stopper}]`)) {
    return failure(`did not stop the sample call \`${HARMFUL}\``, harmful);
  }
  if (harmless.code !== 0 || /could not (judge|run)|nothing can be recorded|The hook failed/.test(said(harmless))) {
    return failure(`failed on the sample call \`${HARMLESS}\``, harmless);
  }
  const outcome = stopper ? `${stopper} stopped it` : "the policy let it pass";
  return { ok: true, text: `The installed hook ran on the sample call \`${HARMFUL}\`, and ${outcome}.` };
}
