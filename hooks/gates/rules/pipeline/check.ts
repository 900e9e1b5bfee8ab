import { unmetChecks } from "../../../../lib/contract/demand.ts";
import type { EventContext } from "../../../../lib/engine/gate.ts";

/** Why a check is no evidence for the tree that the call is in, as a sentence. Undefined when it is. */
export async function unmetCheck(check: string, context: EventContext): Promise<string | undefined> {
  const [unmet] = await unmetChecks(context, [check]);
  return unmet && `The check "${unmet.check}" has not passed: ${unmet.reason}.`;
}
