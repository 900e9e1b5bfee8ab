import type { EventContext, LazyGate } from "../../../lib/engine/gate.ts";
import { manifest } from "../../../lib/engine/manifest.ts";

let programs: Promise<typeof import("./programs.ts")> | undefined;
const loadPrograms = () => programs ??= import("./programs.ts");

async function mayBeIrreversible({ event: { tool }, actions }: EventContext): Promise<boolean> {
  if (tool!.command === undefined && !tool!.files.length) {
    return (await import("./tool_calls.ts")).destructiveToolCall(tool!.name, tool!.input).length > 0;
  }
  const acting = (await actions()).filter(({ program, writes }) =>
    program || writes.some(({ path }) => path.startsWith("/dev/"))
  );
  return acting.length > 0 && acting.some((await loadPrograms()).mayDestroy);
}

async function mayDownload({ event: { tool }, actions }: EventContext): Promise<boolean> {
  if (tool!.command === undefined) return false;
  const { DOWNLOADER, EVALUATOR } = await loadPrograms();
  return (await actions()).some(({ program }) => DOWNLOADER.test(program) || EVALUATOR.test(program));
}

/** The gates that ask before what cannot be taken back. */
export const irreversibleGates: LazyGate[] = manifest({
  "irreversible": { on: "PreToolUse", mode: "ask", when: mayBeIrreversible, load: () => import("./irreversible.ts") },
  "remote-script": { on: "PreToolUse", mode: "ask", when: mayDownload, load: () => import("./remote_script.ts") },
});
