import { lstat, readSmallText } from "../../../lib/base/files.ts";
import { stringsIn } from "../../../lib/base/json.ts";
import { resolvePath } from "../../../lib/base/path.ts";
import type { EventContext, LazyGate } from "../../../lib/engine/gate.ts";
import { AFTER_CALL, anyAction, AROUND_CALL, manifest, type Trigger } from "../../../lib/engine/manifest.ts";
import { onlyReads } from "../../../lib/journal/may_change.ts";
import { isSecretName, REDACTED } from "../../../lib/ledger/redact.ts";
import { envFiles, hasMark, mayHoldSecret } from "../../../lib/secrets/screen.ts";
import type { Action, Read } from "../../../lib/shell/action.ts";

let names: Promise<typeof import("../../../lib/secrets/names.ts")> | undefined;

async function hasSecretFile(paths: string[]): Promise<boolean> {
  return paths.length > 0 && paths.some((await (names ??= import("../../../lib/secrets/names.ts"))).isSecretFile);
}

/** By call. A file is asked about twice: as what a call reads, and as its foreseen output. */
const cleanTexts = new WeakMap<object, Set<string>>();

/** The detector is loaded only for a text that gets past the screen. */
async function holdsSecret(value: unknown, context: EventContext): Promise<boolean> {
  const call = context.event.tool ?? context.event, clean = cleanTexts.get(call) ?? new Set();
  const text = stringsIn(value).filter((text) => !clean.has(text)).join("\n");
  const holds = mayHoldSecret(text, context) &&
    (await import("../../../lib/secrets/files.ts")).secretsInText(text, context).length > 0;
  if (!holds) cleanTexts.set(call, clean.add(text));
  return holds;
}

function mayBeSecretVariable(name: string, context: EventContext): boolean {
  return name === "*" || isSecretName(name) || envFiles(context).some(([, text]) => text.includes(name));
}

async function mayReveal(context: EventContext): Promise<boolean> {
  const { group, files, input, command } = context.event.tool!;
  if (group === "write" && !files.length && await holdsSecret(input, context)) return true;
  const actions = await context.actions();
  const runsMore = command !== undefined && actions.some((action) => !onlyReads(action) || action.unresolved.length);
  const commands = runsMore ? await import("./commands.ts") : undefined;
  for (const action of actions) {
    if (action.shownVariables?.some((name) => mayBeSecretVariable(name, context))) return true;
    if (commands?.mayBeListed(action)) return true;
    if (commands?.variablesIn(action).some((name) => mayBeSecretVariable(name, context))) return true;
    if (commands?.publishes(action) && await holdsSecret([action.argv, action.stdin], context)) return true;
    if (action.git?.name === "diff" && await hasSecretFile(envFiles(context).map(([path]) => path))) return true;
    for (const read of action.reads) if (await mayExpose(action, read, context)) return true;
  }
  return false;
}

async function mayExpose({ git, argv }: Action, { path, shown, uploaded }: Read, context: EventContext) {
  if (uploaded || await hasSecretFile([path])) return true;
  if (!shown) return false;
  const info = lstat(path);
  if (info?.isDirectory) return !(await import("./folders.ts")).secretFilesIn(path, context).next().done;
  // git prints other versions than the one on disk, and an earlier step of the call may make the file.
  // A file tool reads one file, and a command may name any number.
  const text = git
    ? undefined
    : argv.length
    ? (await import("./budget.ts")).textWithinBudget(path, context)
    : readSmallText(path);
  return text === undefined ? Boolean(info || argv.length) : await holdsSecret(text, context);
}

/** A file tool does just what was judged beforehand. */
async function mayHaveWrittenSecret(context: EventContext): Promise<boolean> {
  for (const { path, after, ignored } of context.event.tool!.files.length ? [] : await context.observed()) {
    if (after && !ignored && (await hasSecretFile([path]) || await holdsSecret(await after.text(), context))) {
      return true;
    }
  }
  return false;
}

async function mayWriteSecret(context: EventContext, state: unknown): Promise<boolean> {
  const { result, stop } = context.event;
  if (result || stop) return state !== undefined || (!stop && await mayHaveWrittenSecret(context));
  const writes = (await context.actions()).flatMap(({ writes }) => writes).filter(({ kind }) => kind !== "touch");
  if (writes.some(({ text, from }) => from || text === undefined || text.includes(REDACTED) || hasMark(text))) {
    return true;
  }
  return await hasSecretFile(writes.map(({ path }) => path)) ||
    holdsSecret([context.event.tool!.input, writes.map(({ text }) => text)], context);
}

const mayStage: Trigger = anyAction(({ git }) => git && ["add", "commit", "update-index"].includes(git.name));

const mayAttach: Trigger = ({ event }) => /@|#file:/.test(event.prompt ?? "");

async function mayShowSecret(context: EventContext): Promise<boolean> {
  const { tool, result, cwd } = context.event;
  if (tool?.group === "write" && tool.files.length) return false;
  const read = tool?.files.flatMap((file) => file.kind === "read" ? resolvePath(cwd, file.path) : []) ?? [];
  return await hasSecretFile(read) || holdsSecret(result?.output, context);
}

/** The gates that keep secrets in. */
export const secretGates: LazyGate[] = manifest({
  "secret-read": { on: "PreToolUse", mode: "deny", when: mayReveal, load: () => import("./secret_read.ts") },
  "secret-write": {
    on: [...AROUND_CALL, "Stop"],
    mode: "deny",
    when: mayWriteSecret,
    load: () => import("./secret_write.ts"),
  },
  "secret-commit": { on: "PreToolUse", mode: "deny", when: mayStage, load: () => import("./secret_commit.ts") },
  "secret-prompt": { on: "UserPromptSubmit", mode: "warn", when: mayAttach, load: () => import("./secret_prompt.ts") },
  "secret-output": { on: AFTER_CALL, mode: "warn", when: mayShowSecret, load: () => import("./secret_output.ts") },
});
