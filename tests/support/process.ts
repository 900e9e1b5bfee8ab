import { type Call, toolFields } from "./agent.ts";
import { CHECKOUT, type RunOptions, type Sandbox } from "./sandbox.ts";

const OWN_CONFIG = ["--quiet", "--config", `${CHECKOUT}/deno.json`, "--frozen", "--no-prompt"];

/** The words that start the CLI. */
export const CLI = [Deno.execPath(), "run", "-A", ...OWN_CONFIG, `${CHECKOUT}/lib/cli/main.ts`];

/** The words that start a hook script under the hook's real permissions. */
export function hookWords(script = `${CHECKOUT}/hooks/dispatch.ts`) {
  return [Deno.execPath(), "run", "--allow-read", "--allow-write=.gatekit", ...OWN_CONFIG, script];
}

/** Runs the CLI in the project, without a terminal. */
export function gatekit(sandbox: Sandbox, args: string[], options?: RunOptions) {
  return sandbox.run([...CLI, ...args], options);
}

/** Claude Code's payload before a call. */
export function preToolUse(sandbox: Sandbox, call: Call, fields: Record<string, unknown> = {}) {
  return { session_id: "s1", cwd: sandbox.root, hook_event_name: "PreToolUse", ...toolFields(call), ...fields };
}

/** Reads what a hook printed as Claude Code does. */
export function claudeAnswer(run: { code: number; stdout: string; stderr: string }) {
  const json = run.stdout ? JSON.parse(run.stdout) : {};
  const { permissionDecision, permissionDecisionReason, additionalContext = "" } = json.hookSpecificOutput ?? {};
  const decision: string = permissionDecision ?? json.decision ?? "pass";
  const reason: string = permissionDecisionReason ?? json.reason ?? "";
  return {
    ...run,
    json,
    decision,
    reason,
    context: additionalContext as string,
    notice: `${json.systemMessage ?? ""}`,
  };
}

/** Gives a payload, or any text, to the real hook process. */
export async function hook(
  sandbox: Sandbox,
  payload: unknown,
  { args = [], script }: { args?: string[]; script?: string } = {},
) {
  const stdin = typeof payload === "string" ? payload : JSON.stringify(payload);
  return claudeAnswer(await sandbox.run([...hookWords(script), "--home", sandbox.home, ...args], { stdin }));
}
