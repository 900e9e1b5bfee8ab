import type { EventContext, LazyGate } from "../../../lib/engine/gate.ts";
import { anyAction, manifest, type Trigger } from "../../../lib/engine/manifest.ts";

async function mayBeIrreversible({ event: { tool }, actions }: EventContext): Promise<boolean> {
  if (tool?.command === undefined) {
    return !tool?.files.length && /drop|trunc|delete|destroy|reset|flush|update|remove/i.test(JSON.stringify(tool));
  }
  const unknownToShell = (await actions()).filter(({ opaque, program, writes }) =>
    (opaque && !/^(node|deno|cargo|go|pytest|vitest|jest|tsc|eslint)$/.test(program)) || program === "ssh" ||
    writes.some(({ path }) => path.startsWith("/dev/"))
  );
  return unknownToShell.length > 0 &&
    unknownToShell.some((await import("./programs.ts")).mayDestroy);
}

const mayDownload: Trigger = anyAction(({ program }) =>
  /^(?:curl|wget|fetch|http|xh|aria2c|i(?:wr|rm|ex)$|invoke-)/i.test(program)
);

/** The gates that ask before what cannot be taken back. */
export const irreversibleGates: LazyGate[] = manifest({
  "irreversible": { on: "PreToolUse", mode: "ask", when: mayBeIrreversible, load: () => import("./irreversible.ts") },
  "remote-script": { on: "PreToolUse", mode: "ask", when: mayDownload, load: () => import("./remote_script.ts") },
});
