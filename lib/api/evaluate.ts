import { builtinGates } from "../../hooks/catalog.ts";
import { loadGates } from "../engine/context.ts";
import type { Gate, LazyGate } from "../engine/gate.ts";
import { processEvent } from "../engine/process_event.ts";
import { claude } from "../hosts/claude.ts";
import type { HookEvent } from "../hosts/event.ts";
import { toolCall } from "../hosts/payload.ts";
import type { JudgedFinding, Verdict } from "../ledger/entry.ts";
import type { Example } from "../rules/rule.ts";
import type { PolicyInForce } from "../policy/policy.ts";
import { readSource } from "../policy/sources.ts";
import { POLICY_FILE } from "../ledger/project.ts";
import { absolute, projectAt } from "./surroundings.ts";

/** How `evaluate` judges. */
export interface EvaluateOptions {
  /** The directory of the call. The current one by default. */
  cwd?: string;
  /** The gates. The built-in ones by default. */
  gates?: readonly (Gate | LazyGate)[];
  /** A policy in the form of `gatekit.jsonc`, to judge by in place of the one in force. */
  policy?: Record<string, unknown>;
  /** The id of a session whose state counts. */
  session?: string;
}

/** What the gates make of a call. */
export interface Evaluation {
  /** How it would end. The strictest finding wins. */
  verdict: Verdict;
  /** Every finding, whatever became of it. */
  findings: JudgedFinding[];
  /** What the agent would be told. Empty when there is nothing to say. */
  message: string;
}

/**
 * Judges a shell command, another tool's call or any event as the hook would. It runs nothing and records nothing.
 *
 * @example
 * ```ts
 * import { evaluate } from "@gatekit/gatekit";
 *
 * const policy = { rules: [{ id: "no-publish", runs: "npm publish", message: "Releases go through CI." }] };
 * const { verdict, message } = await evaluate("sudo npm publish --tag next", { policy });
 * if (verdict !== "deny" || !message.includes("Releases go through CI.")) throw new Error(message);
 * ```
 */
export async function evaluate(call: Example | HookEvent, options: EvaluateOptions = {}): Promise<Evaluation> {
  const { gates = builtinGates, session = "" } = options;
  const cwd = absolute(options.cwd ?? (typeof call === "object" && "cwd" in call ? call.cwd : undefined));
  const project = projectAt(cwd, { readOnly: true });
  const given = typeof call === "string" ? { tool: "Bash", input: { command: call } } : call;
  const event: HookEvent = "name" in given
    ? given
    : { name: "PreToolUse", host: "library", session, cwd, tool: await toolCall(given.tool, given.input) };
  const inForce = options.policy && await givenPolicy(project.root, options.policy, gates);
  const { verdict, findings, answer } = await processEvent(event, { project, gates, can: claude.can, inForce });
  // A call that was only evaluated is not in the ledger, so its code would approve nothing.
  const reason = answer.block?.reason.replace(/\nOnly the user can allow this call.*$/, "");
  return { verdict, findings, message: [reason, answer.context].filter(Boolean).join("\n") };
}

async function givenPolicy(root: string, policy: object, gates: readonly (Gate | LazyGate)[]): Promise<PolicyInForce> {
  const { asIfApproved, compilePolicy } = await import("../policy/compile.ts");
  const read = (file: string) => file === POLICY_FILE ? JSON.stringify(policy, null, 2) : readSource(root, file);
  return asIfApproved(await compilePolicy(root, await loadGates(gates), { read }));
}
