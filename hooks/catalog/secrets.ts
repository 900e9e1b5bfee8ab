import type { EventContext, LazyGate } from "../../lib/engine/gate.ts";
import { mayHoldSecret, mayReveal, mayWriteSecret, stringsIn } from "../../lib/secrets/screen.ts";
import type { Action } from "../../lib/shell/action.ts";

function anyAction(test: (action: Action) => unknown): (context: EventContext) => Promise<boolean> {
  return async ({ actions }) => (await actions()).some(test);
}

const isUnseen = anyAction(({ opaque, unknown }) => opaque || unknown.length);

/** The gates that keep secrets in, ask before what cannot be taken back, and look after what is let through. */
export const secretGates: LazyGate[] = [
  {
    id: "secret-read",
    on: "PreToolUse",
    mode: "deny",
    when: mayReveal,
    load: async () => (await import("../gates/secret_read.ts")).secretRead,
  },
  {
    id: "secret-write",
    on: "PreToolUse",
    mode: "deny",
    when: mayWriteSecret,
    load: async () => (await import("../gates/secret_write.ts")).secretWrite,
  },
  {
    id: "secret-commit",
    on: "PreToolUse",
    mode: "deny",
    when: anyAction(({ git }) => git && /^(?:add|commit|update-index)$/.test(git.name)),
    load: async () => (await import("../gates/secret_commit.ts")).secretCommit,
  },
  {
    id: "secret-output",
    on: ["PostToolUse", "PostToolUseFailure"],
    mode: "warn",
    // A writing tool's output repeats the file for the host's display, not for the model.
    when(context) {
      const { tool, result } = context.event;
      if (tool?.group === "write" && tool.files.length) return false;
      return mayHoldSecret(stringsIn(result?.output).join("\n"), context);
    },
    load: async () => (await import("../gates/secret_output.ts")).secretOutput,
  },
  {
    id: "irreversible",
    on: "PreToolUse",
    mode: "ask",
    async when({ event: { tool }, actions }) {
      if (tool?.command === undefined) return !tool?.files.length;
      const unknownToShell = (await actions()).filter(({ opaque, program, writes }) =>
        opaque || program === "ssh" || writes.some(({ path }) => path.startsWith("/dev/"))
      );
      return unknownToShell.length > 0 &&
        unknownToShell.some((await import("../../lib/irreversible/programs.ts")).mayDestroy);
    },
    load: async () => (await import("../gates/irreversible.ts")).irreversible,
  },
  {
    id: "remote-script",
    on: "PreToolUse",
    mode: "ask",
    when: anyAction(({ program }) => /^(?:curl|wget|fetch|http|xh|aria2c|i(?:wr|rm|ex)$|invoke-)/i.test(program)),
    load: async () => (await import("../gates/remote_script.ts")).remoteScript,
  },
  {
    id: "undo",
    on: "PreToolUse",
    mode: "warn",
    when: anyAction(({ writes, deletes }) => deletes.length || writes.some(({ kind }) => /replace|edit/.test(kind))),
    load: async () => (await import("../gates/undo.ts")).undo,
  },
  {
    id: "protected-change",
    on: ["PreToolUse", "PostToolUse", "PostToolUseFailure", "UserPromptSubmit", "Stop", "SubagentStop", "SessionStart"],
    mode: "warn",
    when: (context, state) => state !== undefined || (context.event.name === "PreToolUse" && isUnseen(context)),
    load: async () => (await import("../gates/protected_change.ts")).protectedChange,
  },
];
