import { checkStatus } from "../../../../lib/contract/check_status.ts";
import type { EventContext } from "../../../../lib/engine/gate.ts";

/** Why a check is no evidence for the tree that the call is in, as a sentence. Undefined when it is. */
export async function unmetCheck(check: string, context: EventContext): Promise<string | undefined> {
  const { state, reason } = await checkStatus(context.tree(), context.policy, check);
  return state === "fresh" ? undefined : `The check "${check}" has not passed: ${reason}.`;
}
