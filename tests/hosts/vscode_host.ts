import type { Reply } from "../../lib/hosts/host.ts";

/** What VS Code makes of its hooks' replies to one event, going by chatHookService.ts and toolCallingLoop.ts. */
export function vscodeReads(event: string, replies: Reply[]) {
  const refusals: string[] = [], contexts: string[] = [], warnings: string[] = [];
  for (const { code = 0, stdout, stderr = "" } of replies) {
    if (code) (code === 2 ? refusals : warnings).push(stderr);
    const reply = code || !stdout ? {} : JSON.parse(stdout);
    const { hookEventName = event, ...given } = reply.hookSpecificOutput ?? {};
    const nested = hookEventName === event ? given : {};
    if (reply.systemMessage) warnings.push(reply.systemMessage);
    if (nested.additionalContext) contexts.push(nested.additionalContext);
    if (event === "PreToolUse" && /deny|ask/.test(nested.permissionDecision)) {
      refusals.push(nested.permissionDecisionReason);
    }
    const verdict = event.endsWith("Stop") ? nested : event === "PreToolUse" ? {} : reply;
    if (verdict.decision === "block") refusals.push(verdict.reason);
  }
  return { refusals, contexts, warnings };
}
