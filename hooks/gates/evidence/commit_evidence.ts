import { judgeCall } from "./call.ts";
import { defineGate, type Gate } from "../../../lib/engine/gate.ts";

/** A commit is judged on the content that it would really hold. */
export const commitEvidence: Gate = defineGate({
  id: "commit-evidence",
  description: "A commit goes through only when the checks of `require.commit` have passed on exactly its content.",
  on: "PreToolUse",
  mode: "deny",
  check: (context) => judgeCall("commit", context),
});
