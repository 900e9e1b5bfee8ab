import { conversationGates } from "../../hooks/gates/conversation/manifest.ts";
import { journalGates } from "../../hooks/gates/journal/manifest.ts";
import { Agent, approvePolicy, ledgerOf } from "../support/agent.ts";
import type { Sandbox } from "../support/sandbox.ts";

/** A new session that only the context gates judge. */
export const session = (sandbox: Sandbox) =>
  new Agent(sandbox, undefined, [...conversationGates, ...journalGates.filter(({ id }) => id === "undo")]);

/** Puts these gate settings into force, and starts a session. */
export async function agentWith(sandbox: Sandbox, gates: object) {
  return session(await approvePolicy(sandbox, { gates }));
}

export const todoWrite = (todos: Record<string, string>) => ({
  tool: "TodoWrite",
  input: { todos: Object.entries(todos).map(([content, status]) => ({ content, status, activeForm: content })) },
});

export const ran = (agent: Agent, tool: string, input: object, response: unknown = {}, fields: object = {}) =>
  agent.send("PostToolUse", { tool_name: tool, tool_input: input, tool_response: response, ...fields });

export const prompt = (agent: Agent, text: string) => agent.send("UserPromptSubmit", { prompt: text });

export const factsOf = (sandbox: Sandbox, kind: string) =>
  ledgerOf(sandbox).flatMap(({ facts = [] }) => facts).filter((fact) => fact.kind === kind);

export const utf16 = (text: string) =>
  new Uint8Array(Uint16Array.from(`\ufeff${text}`, (char) => char.charCodeAt(0)).buffer);
