import { JsonFile } from "../../lib/cli/wiring/json_file.ts";
import { ownEntries } from "../../lib/hosts/own_entries.ts";
import { loadHost } from "../../lib/hosts/registry.ts";
import { DIALECTS } from "../hosts/dialects.ts";
import type { Sandbox } from "./sandbox.ts";

interface Start {
  /** Which of the host's settings files holds the command. */
  file?: "local" | "shared" | "user";
  cwd?: string;
  shell?: "sh" | "pwsh";
  env?: Record<string, string>;
}

/** Runs the saved hook command before a shell call, as the host's documentation says that it does. */
export async function installedAnswer(sandbox: Sandbox, id: string, call: string, start: Start = {}) {
  const { file = "local", cwd = ".", shell = "sh", env } = start;
  const { wiring } = await loadHost(id);
  const settings = new JsonFile(`${file === "user" ? sandbox.home : sandbox.root}/${wiring.files[file]}`).get();
  const { event } = wiring.sample("", { cwd: "", session: "" });
  const { handler } = ownEntries(settings).find((entry) => entry.event === event)!;
  const { command, bash, powershell } = (handler.action ?? handler) as Record<string, string>;
  const words = shell === "sh"
    ? ["sh", "-c", bash ?? command]
    : ["pwsh", "-NoProfile", "-Command", powershell ?? command];
  const stdin = JSON.stringify(DIALECTS[id].shell(call, { cwd: sandbox.path(cwd), session: crypto.randomUUID() }));
  const variable = wiring.projectVariable && { [wiring.projectVariable]: sandbox.path(cwd) };
  const run = await sandbox.run(words, { cwd, stdin, env: { ...variable, ...env } });
  return { ...run, refusal: DIALECTS[id].refusal(run) };
}

/** Runs the command that a settings file holds for an event, as hosts of Claude Code's dialect do. */
export function installedReply(sandbox: Sandbox, file: string, event: string, fields: object = {}) {
  const { handler } = ownEntries(JSON.parse(sandbox.read(file))).find((entry) => entry.event === event)!;
  const stdin = JSON.stringify({ hook_event_name: event, session_id: "s1", cwd: sandbox.root, ...fields });
  return sandbox.run(["/bin/sh", "-c", handler.command as string], { stdin });
}
