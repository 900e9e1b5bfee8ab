import { judgeCall } from "./call.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";

/** A commit is judged on the content that it would really hold. */
export const gate: GateBody = gateBody({
  description: "A commit goes through only when the checks of `require.commit` have passed on exactly its content.",
  why: "The tests passed on the working tree, but the commit holds only a part of it.",
  turnOff: "Leave `require.commit` empty if you commit work in progress.",
  check: (context) => judgeCall("commit", context),
});
