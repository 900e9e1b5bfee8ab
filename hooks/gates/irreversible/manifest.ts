import type { EventContext, LazyGate } from "../../../lib/engine/gate.ts";
import { manifest, type Trigger } from "../../../lib/engine/manifest.ts";
import type { Action } from "../../../lib/shell/action.ts";

let programs: Promise<typeof import("./programs.ts")> | undefined;
const loadPrograms = () => programs ??= import("./programs.ts");

/** What a policy adds can have any name. */
function addsWords({ policy }: EventContext, id: string): boolean {
  return Object.entries(policy.gates[id]?.options ?? {})
    .some(([name, words]) => name !== "except" && Array.isArray(words) && words.length > 0);
}

async function acting({ actions }: EventContext): Promise<Action[]> {
  return (await actions()).filter(({ program, writes }) =>
    program || writes.some(({ path }) => path.startsWith("/dev/"))
  );
}

const mayBeIrreversible: Trigger = async (context, _, id) => {
  const { name, input, command, files } = context.event.tool!;
  if (command === undefined && !files.length) {
    return addsWords(context, id) || (await loadPrograms()).toolMayDestroy(name, input);
  }
  const actions = await acting(context);
  return actions.length > 0 && (addsWords(context, id) || actions.some((await loadPrograms()).mayDestroy));
};

const mayAffectOthers: Trigger = async (context, _, id) => {
  const actions = await acting(context);
  return actions.length > 0 && (addsWords(context, id) || actions.some((await loadPrograms()).mayReachOthers));
};

async function mayDownload({ event: { tool }, actions }: EventContext): Promise<boolean> {
  if (tool!.command === undefined) return false;
  const { DOWNLOADER, EVALUATOR } = await loadPrograms();
  return (await actions()).some(({ program }) => DOWNLOADER.test(program) || EVALUATOR.test(program));
}

/** The gates that ask before what cannot be taken back. */
export const irreversibleGates: LazyGate[] = manifest({
  "irreversible": { on: "PreToolUse", mode: "ask", when: mayBeIrreversible, load: () => import("./irreversible.ts") },
  "affects-others": { on: "PreToolUse", mode: "ask", when: mayAffectOthers, load: () => import("./affects_others.ts") },
  "remote-script": { on: "PreToolUse", mode: "ask", when: mayDownload, load: () => import("./remote_script.ts") },
});
