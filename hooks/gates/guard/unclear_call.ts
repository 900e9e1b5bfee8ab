import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";

/** Asks before a command runs that gatekit could not read to its end. */
export const gate: GateBody = gateBody({
  description: "A command that does not parse, or is too large to follow, does not run unjudged.",
  catches: ["echo 'never closed; rm -rf src"],
  spares: ["some-unknown-program --flag"],
  async *check({ actions }) {
    const unknown = (await actions()).flatMap((action) => action.unknown);
    const syntax = unknown.find(({ kind }) => kind === "syntax");
    const limit = unknown.find(({ kind }) => kind === "limit");
    if (syntax) yield { cause: syntax.reason, next: "Correct the command, so that gatekit can see what it does." };
    if (limit) {
      yield { cause: limit.reason, next: "Split it into smaller calls, so that gatekit can see what they do." };
    }
  },
});
