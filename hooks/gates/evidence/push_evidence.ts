import { judgeCall } from "./call.ts";
import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";

/** A push is judged on the content that it would really hold. */
export const gate: GateBody = gateBody({
  description: "A push goes through only when the checks of `require.push` have passed on exactly its content.",
  why: "The agent edits once more after the tests, and pushes what nobody has run.",
  turnOff: "Leave `require.push` empty if CI alone should judge.",
  check: (context) => judgeCall("push", context),
});
