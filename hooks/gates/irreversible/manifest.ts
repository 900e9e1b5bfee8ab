import type { EventContext, LazyGate } from "../../../lib/engine/gate.ts";
import { manifest, type Trigger } from "../../../lib/engine/manifest.ts";
import { onlyReads } from "../../../lib/journal/may_change.ts";
import type { Action } from "../../../lib/shell/action.ts";

let triggers: Promise<typeof import("./triggers.ts")> | undefined;

/** What a policy adds can have any name. */
function addsWords({ policy }: EventContext, id: string): boolean {
  return Object.entries(policy.gates[id]?.options ?? {})
    .some(([name, words]) => name !== "except" && Array.isArray(words) && words.length > 0);
}

async function acting(context: EventContext, id: string): Promise<Action[]> {
  const counts = (action: Action) => !onlyReads(action) || addsWords(context, id);
  return (await context.actions()).filter((action) =>
    (action.program && counts(action)) || action.writes.some(({ path }) => path.startsWith("/dev/"))
  );
}

/** A trigger from the tests of `triggers.ts` for a tool's input and for an action. */
function triggerOf(
  ofTool: "toolMayDestroy" | "toolMayReachOthers",
  ofAction: "mayDestroy" | "mayReachOthers",
): Trigger {
  return async (context, _, id) => {
    const { name, input, command, files } = context.event.tool!;
    const isOtherTool = name.startsWith("mcp__") || (command === undefined && !files.length);
    const actions = await acting(context, id);
    if (!isOtherTool && !actions.length) return false;
    const tests = await (triggers ??= import("./triggers.ts"));
    return addsWords(context, id) || (isOtherTool && tests[ofTool](name, input)) || actions.some(tests[ofAction]);
  };
}

const mayBeIrreversible = triggerOf("toolMayDestroy", "mayDestroy");
const mayAffectOthers = triggerOf("toolMayReachOthers", "mayReachOthers");

async function mayDownload({ event: { tool }, actions }: EventContext): Promise<boolean> {
  if (tool!.command === undefined || (await actions()).every(onlyReads)) return false;
  const { DOWNLOADER, EVALUATOR } = await import("./programs.ts");
  return (await actions()).some(({ program }) => DOWNLOADER.test(program) || EVALUATOR.test(program));
}

/** The gates that ask before what cannot be taken back. */
export const irreversibleGates: LazyGate[] = manifest({
  "irreversible": { on: "PreToolUse", mode: "ask", when: mayBeIrreversible, load: () => import("./irreversible.ts") },
  "affects-others": { on: "PreToolUse", mode: "ask", when: mayAffectOthers, load: () => import("./affects_others.ts") },
  "remote-script": { on: "PreToolUse", mode: "ask", when: mayDownload, load: () => import("./remote_script.ts") },
});
