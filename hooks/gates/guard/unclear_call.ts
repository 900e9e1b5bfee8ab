import { type GateBody, gateBody } from "../../../lib/engine/gate.ts";
import type { Action } from "../../../lib/shell/action.ts";

/** Signs that a text would change something, however it was meant to be read. */
const MAY_CHANGE = new RegExp(
  "(?<![\\w.-])(?:rm|mv|cp|dd|tee|shred|unlink|rsync|xargs|eval|sudo|ssh|chmod|chown|p?kill|killall|publish|" +
    "reset|clean|restore|checkout|stash|push|commit)(?![\\w.-])|\\b(?:delete|destroy|drop|purge|truncate)\\b|" +
    "\\bsed -\\w*i|(?<![-=>])>>?(?![&=]| ?/dev/null)",
  "i",
);

/** Sends a command that gatekit could not read back to the agent. */
export const gate: GateBody = gateBody({
  description: "A command that does not parse, or is too large to follow, does not run unjudged.",
  why: "A shell runs the part of a broken command that it can read, and no gate would have judged that part.",
  turnOff: "If your agent writes valid commands that gatekit keeps failing to read.",
  catches: ["echo 'never closed; rm -rf src"],
  spares: ["some-unknown-program --flag", "grep -rn 'never closed src"],
  async *check({ actions, event }) {
    const { command = "", shell } = event.tool!, all = await actions();
    const broken = all.find(({ unknown }) => unknown.some(({ kind }) => kind === "syntax"));
    const limit = all.flatMap(({ unknown }) => unknown).find(({ kind }) => kind === "limit");
    if (broken) {
      const cause = broken.unknown.find(({ kind }) => kind === "syntax")!.reason;
      if (isInProjectFile(broken)) {
        yield { cause, next: "Correct the script, or check with the user that it may run unread.", atMost: "ask" };
      } else if (shell === "powershell" || isInPowerShell(broken) || MAY_CHANGE.test(command)) {
        yield { cause, next: "Correct the command, so that gatekit can see what it does.", curable: true };
      }
      // Otherwise the shell's own complaint tells the agent.
    }
    if (limit) {
      const next = "Split it into smaller calls, so that gatekit can see what they do.";
      yield { cause: limit.reason, next, atMost: "ask", curable: true };
    }
  },
});

/** The agent did not type this text, so it may be right, and beyond the parser. */
function isInProjectFile(action: Action): boolean {
  return [...action.via, action].some(({ program, reads }) =>
    reads.length > 0 || /^(?:npm|pnpm|yarn|bun|deno|g?make|just|mise)$/.test(program)
  );
}

function isInPowerShell(action: Action): boolean {
  return [...action.via, action].some(({ program }) => /^(?:pwsh|powershell)$/.test(program));
}
