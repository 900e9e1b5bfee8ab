import { judgeCall } from "./call.ts";
import { defineGate, type Gate } from "../../../lib/engine/gate.ts";

/** A push is judged on the content that it would really hold. */
export const pushEvidence: Gate = defineGate({
  id: "push-evidence",
  description: "A push goes through only when the checks of `require.push` have passed on exactly its content.",
  on: "PreToolUse",
  mode: "deny",
  check: (context) => judgeCall("push", context),
});
