import { builtinGates } from "../../hooks/catalog.ts";
import { loadGates } from "../../lib/engine/context.ts";
import { processEvent } from "../../lib/engine/process_event.ts";
import { claude } from "../../lib/hosts/claude.ts";
import type { HookEvent } from "../../lib/hosts/event.ts";
import { openProject } from "../../lib/ledger/project.ts";
import { readLedger } from "../../lib/ledger/read.ts";
import { compilePolicy } from "../../lib/policy/compile.ts";
import { putInForce, recordApproval } from "../../lib/policy/record.ts";
import { assertEquals } from "./assert.ts";
import type { Sandbox } from "./sandbox.ts";

/** A shell command, or another tool with its input. */
export type Call = string | { tool: string; input: Record<string, unknown> };

/** A call of the Write tool. */
export function write(file_path: string, content: string) {
  return { tool: "Write", input: { file_path, content } };
}

/** A call of the Edit tool. */
export function edit(file_path: string, old_string: string, new_string: string) {
  return { tool: "Edit", input: { file_path, old_string, new_string } };
}

export function projectOf(sandbox: Sandbox) {
  return openProject(sandbox.root, { home: sandbox.home });
}

export function ledgerOf(sandbox: Sandbox) {
  return [...readLedger(projectOf(sandbox).store)];
}

/** Writes `gatekit.jsonc` and puts it into force, as a person's approval does. */
export async function approvePolicy(sandbox: Sandbox, policy: object | string) {
  sandbox.write({ "gatekit.jsonc": typeof policy === "string" ? policy : JSON.stringify(policy, null, 2) });
  const project = projectOf(sandbox);
  recordApproval(project, putInForce(project, await compilePolicy(project.root, await loadGates(builtinGates))));
  return sandbox;
}

/** The fields of a Claude Code payload that describe a call. */
export function toolFields(call: Call) {
  return typeof call === "string"
    ? { tool_name: "Bash", tool_input: { command: call } }
    : { tool_name: call.tool, tool_input: call.input };
}

/** One Claude Code session, whose events go through the engine in this process. `hook()` starts the real one. */
export class Agent {
  constructor(
    readonly sandbox: Sandbox,
    readonly session: string = crypto.randomUUID(),
    readonly gates = builtinGates,
  ) {}

  /** Sends one event with these payload fields, and commits it. */
  async send(name: keyof typeof claude.events, fields: Record<string, unknown> = {}) {
    const payload = { session_id: this.session, cwd: this.sandbox.root, ...fields };
    const event = await claude.decode(payload, { name: claude.events[name], hostName: name, cwd: this.sandbox.root });
    const project = projectOf(this.sandbox);
    if (Deno.env.has("COMPARE_TRIGGERS")) await this.#compareTriggers(event!);
    const decision = await processEvent(event!, { project, gates: this.gates, can: claude.can, commit: true });
    const { block, context = "", notice = "" } = decision.answer;
    return { ...decision, reason: block?.reason ?? "", context, notice };
  }

  /** Throws unless the gates find the same in an event, in the session as it stands, without their triggers. */
  async #compareTriggers(event: HookEvent) {
    const findings = async (gates: typeof builtinGates) =>
      (await processEvent(event, { project: projectOf(this.sandbox), gates, can: claude.can })).findings;
    const untriggered = this.gates.map((gate) => ({ ...gate, when: undefined }));
    assertEquals([event.tool?.input, await findings(this.gates)], [event.tool?.input, await findings(untriggered)]);
  }

  /** Asks whether a call may run. It is not run. */
  tries(call: Call, fields: Record<string, unknown> = {}) {
    return this.send("PreToolUse", { ...toolFields(call), tool_use_id: crypto.randomUUID(), ...fields });
  }

  /** Sends the events before and after a call that succeeds. `effect` stands in for the tool's work between them. */
  async does(call: Call, effect?: () => unknown) {
    const fields = { ...toolFields(call), tool_use_id: crypto.randomUUID() };
    const before = await this.send("PreToolUse", fields);
    if (before.answer.block) throw new Error(`The call was stopped: ${before.reason}`);
    await effect?.();
    return this.send("PostToolUse", { ...fields, tool_response: {} });
  }

  /** Writes a file with the Write tool. */
  writes(path: string, content: string) {
    return this.does(write(this.sandbox.path(path), content), () => this.sandbox.write({ [path]: content }));
  }

  stops(message = "Done.", fields: Record<string, unknown> = {}) {
    return this.send("Stop", { last_assistant_message: message, ...fields });
  }
}
