import { ownEntries } from "../../lib/hosts/own_entries.ts";
import type { Call } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { gatekit, preToolUse } from "../support/process.ts";
import type { Sandbox } from "../support/sandbox.ts";
import type { Contender } from "./measure.ts";

export const passes = (stdout: string) => assertEquals(stdout.trim(), "");
export const denies = (stdout: string) => assertMatch(stdout, /"permissionDecision":"deny"/);

/** Runs `init`, and gives a maker of contenders that feed one call to the command that it saved. */
export async function installedHook(sandbox: Sandbox) {
  const init = await gatekit(sandbox, ["init", "--host", "claude"]);
  assertEquals(init.code, 0, init.stdout);
  const entries = ownEntries(JSON.parse(sandbox.read(".claude/settings.local.json")));
  const command = entries.find(({ path }) => path[1] === "PreToolUse")!.handler.command as string;
  return (name: string, call: Call, check?: Contender["check"], fields = {}): Contender => ({
    name,
    command,
    cwd: sandbox.root,
    env: { ...sandbox.env, CLAUDE_PROJECT_DIR: sandbox.root },
    stdin: JSON.stringify(preToolUse(sandbox, call, { tool_use_id: "toolu_bench", ...fields })),
    check,
  });
}
