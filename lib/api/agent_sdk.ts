import { builtinGates } from "../../hooks/catalog.ts";
import type { Gate, LazyGate } from "../engine/gate.ts";
import { handlePayload } from "../engine/handle_payload.ts";
import { claude } from "../hosts/claude.ts";
import { absolute, environmentVariable, folders } from "./surroundings.ts";

/** How `agentSdkHooks` judges. */
export interface AgentSdkOptions {
  /** The directory that the agent starts in. The current one by default. */
  cwd?: string;
  /** The gates. The built-in ones by default. */
  gates?: readonly (Gate | LazyGate)[];
}

/** The `hooks` option of the Claude Agent SDK's `query`: callbacks by event name. */
export type AgentSdkHooks = Record<string, { hooks: ((input: object) => Promise<Record<string, unknown>>)[] }[]>;

/**
 * Gives the Claude Agent SDK the same gates, policy and ledger as the installed hook has. They run in the harness's
 * own process, with its permissions. A question goes to the SDK's `canUseTool`.
 *
 * @example
 * ```ts
 * import { agentSdkHooks } from "@gatekit/gatekit";
 *
 * const options = { cwd: Deno.cwd(), hooks: agentSdkHooks() }; // for query({ prompt, options })
 * if (!options.hooks.PreToolUse) throw new Error("Tool calls are not guarded");
 * ```
 */
export function agentSdkHooks({ cwd, gates = builtinGates }: AgentSdkOptions = {}): AgentSdkHooks {
  const setup = { ...folders(), gates, contract: "claude", origin: "sdk", cwd: absolute(cwd), confined: false };
  return Object.fromEntries(claude.wiring.events.map((event) => {
    async function callback(input: object): Promise<Record<string, unknown>> {
      const { stdout } = await handlePayload(
        { ...setup, event, off: environmentVariable("GATEKIT_OFF") },
        () => ({ ...input }),
      );
      return JSON.parse(stdout ?? "{}");
    }
    return [event, [{ hooks: [callback] }]];
  }));
}
