// A call that only shows what was judged beforehand is settled: the wired command finds its id in a file, and starts no
// process when it has succeeded. The hook decides that for each call, so no change of policy can outdate the file.
import { ifPresent, lstat, readSmallText, writeAll } from "../base/files.ts";
import type { ToolCall } from "../hosts/event.ts";
import { onlyReads } from "../journal/may_change.ts";
import type { Action } from "../shell/action.ts";
import type { Evaluation } from "./decision.ts";
import type { EventContext } from "./gate.ts";
import { concerns } from "./run_gate.ts";

/** The first word of the file. The ids follow it on one line, the latest first. */
export const SETTLED_VERSION = "1";
const MAX_IDS = 16;
const MAX_FILES = 8;
const MAX_FILE_BYTES = 256_000;

/** The forms in which git prints only names and counts. Its other output is in no file that could be judged. */
const GIT_NAMES =
  /^git (status( (-[sbu]+|--(short|branch|porcelain)))*|branch( --show-current)?|diff( --cached)? --stat)$/;

/** The file in `.gatekit/`. Each wiring has its own, as it may run other gates. */
export function settledFile(origin: string): string {
  return `settled-${origin.replace(/\W/g, "-")}`;
}

/** Whether every gate's trigger would say no after this call, if it succeeds. */
export async function isSettled({ how, context }: Evaluation): Promise<boolean> {
  const { event } = context;
  if (!how.settles || event.name !== "PreToolUse" || !/^[\w-]+$/.test(event.tool!.id ?? "")) return false;
  try {
    const output = await foreseenOutput(event.tool!, await context.actions());
    if (!output) return false;
    const after: EventContext = {
      ...context,
      event: { ...event, name: "PostToolUse", result: { outcome: "success", output } },
    };
    for (const gate of how.gates.filter((gate) => concerns(gate, after))) {
      if (!("load" in gate) || !gate.when || await gate.when(after, context.stateOf(gate.id))) return false;
    }
    return true;
  } catch {
    // The hook then runs after the call, and reports what fails there.
    return false;
  }
}

/** Texts that hold all that a call would show but the names of files. Undefined when that cannot be told. */
function foreseenOutput(
  { name, group, command, files, background }: ToolCall,
  actions: Action[],
): string[] | undefined {
  const isViewing = command === undefined
    ? group === "read" && !name.startsWith("mcp_") && (files.length > 0 || name === "Glob")
    : !background && !/[$`]/.test(command) && actions.every(onlyViews);
  if (!isViewing) return undefined;
  const shown = new Set(actions.flatMap(({ reads }) => reads).filter(({ shown }) => shown).map(({ path }) => path));
  if (shown.size > MAX_FILES) return undefined;
  const texts = [command ?? "", ...[...shown].map((path) => readSmallText(path, MAX_FILE_BYTES))];
  // A tool may unpack a file that is not text.
  return texts.every((text): text is string => text !== undefined && !text.includes("\0")) ? texts : undefined;
}

function onlyViews(action: Action): boolean {
  return onlyReads(action) && (!action.git || GIT_NAMES.test(action.argv.join(" ")));
}

/** Notes before a call whether it is settled. The caller holds the store's lock. */
export function noteSettled({ how, context: { event, project: { store } } }: Evaluation, settled = false): void {
  if (!how.settles || event.name !== "PreToolUse") return;
  const { id, group } = event.tool!, name = settledFile(how.origin!), path = store.path(name);
  const known = lstat(path) ? Deno.readTextFileSync(path).split("\n")[0].split(" ").slice(1, MAX_IDS) : [];
  if (settled) {
    // Replacing or emptying a file makes some file systems wait for the disk. Only the first line is read.
    using file = Deno.openSync(store.prepare(name), { write: true, create: true, mode: 0o600 });
    writeAll(file, new TextEncoder().encode(`${[SETTLED_VERSION, id, ...known].join(" ")}\n`));
  } else if (known.length && (group !== "read" || known.includes(id!))) {
    // Hosts run reads side by side. Any other call comes after them, and without the file its end starts sooner.
    ifPresent(() => Deno.removeSync(path));
  }
}
