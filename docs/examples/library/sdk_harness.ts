// Runs an agent through the Claude Agent SDK with gatekit's gates: deno run -A sdk_harness.ts "PROMPT"
import { agentSdkHooks } from "@gatekit/gatekit";
// deno-lint-ignore no-import-prefix
import { query } from "npm:@anthropic-ai/claude-agent-sdk@0.3.358";

const options = {
  hooks: agentSdkHooks(),
  allowedTools: ["Bash", "Read", "Edit", "Write"],
  permissionMode: "default" as const,
};
for await (const message of query({ prompt: Deno.args[0], options })) {
  if (message.type === "result" && message.subtype === "success") console.log(message.result);
}
