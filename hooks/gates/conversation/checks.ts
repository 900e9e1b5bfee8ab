import { workingContent } from "../../../lib/contract/content.ts";
import { withPackages } from "../../../lib/contract/packages.ts";
import { readReceipts } from "../../../lib/contract/receipt.ts";
import { type CheckStatus, checkStatus } from "../../../lib/contract/check_status.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";

/** How each of the policy's checks stands on the working tree. */
export async function standings({ tree, policy: written, deadline }: EventContext): Promise<CheckStatus[]> {
  const content = workingContent(tree(), deadline);
  const policy = await withPackages(tree(), written, content);
  return await Array.fromAsync(Object.keys(policy.checks), (name) => checkStatus(tree(), policy, name, content));
}

/** The checks that fail, or that failed on their last run and have not been run on the files as they are now. */
export async function failingChecks(context: EventContext): Promise<string[]> {
  const failing = [];
  for (const { check, state, reason } of await standings(context)) {
    const [last] = state === "stale" ? (await readReceipts(context.tree().store, check)).receipts : [];
    if (state === "failed") failing.push(`${check} (${reason})`);
    else if (last?.verdict === "fail") failing.push(`${check} (before the latest changes, ${last.reason})`);
  }
  return failing;
}
