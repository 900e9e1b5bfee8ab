// Cheap tests of whether a gate could have anything to say. Every hook loads this file, and each errs towards yes.
import { lstat } from "../lib/base/files.ts";
import { basename, isWithin, relativeTo, resolvePath } from "../lib/base/path.ts";
import type { Owed } from "./gates/evidence/work.ts";
import type { EventContext, LazyGate } from "../lib/engine/gate.ts";
import type { OwnWork } from "./gates/loss/own_work.ts";
import type { Memory } from "../lib/rules/memory.ts";
import type { Rule } from "../lib/rules/rule.ts";
import { envFiles, hasSecretShape, mayHoldSecret, restoresFiles, stringsIn, textOf } from "../lib/secrets/screen.ts";
import type { Action } from "../lib/shell/action.ts";

export type Trigger = NonNullable<LazyGate["when"]>;

function anyAction(test: (action: Action, context: EventContext) => unknown): Trigger {
  return async (context) => (await context.actions()).some((action) => test(action, context));
}

const changesFiles = ({ writes, deletes }: Action): boolean => writes.length > 0 || deletes.length > 0;

// The guards themselves.

const OWN_ROOT = import.meta.dirname && resolvePath(import.meta.dirname, "..");
const OWN_OR_HOST_PROGRAM = /^(gatekit|claude|codex|gemini|qwen|copilot|codebuddy|cursor-agent|kiro-cli|devin)/i;

function mayRunGatekit({ program, argv }: Action): boolean {
  if (!/^(deno|node|bun|tsx)$/.test(program)) return OWN_OR_HOST_PROGRAM.test(program);
  return argv[1] !== "task" && argv[1] !== "test" && argv.some((word) => /gatekit|\.[cm]?[jt]s$/.test(word));
}

/** Settings and state lie in dot folders or outside the project. A link's target or an entry script can be anywhere. */
function mayTouchGuards({ writes, deletes, unknown }: Action, { project }: EventContext): boolean {
  return deletes.length > 0 || unknown.length > 0 ||
    writes.some(({ path, from }) =>
      from || /^[./]|^\w:|\/\./.test(relativeTo(project.root, path)) || (OWN_ROOT && isWithin(OWN_ROOT, path)) ||
      /(?<!\/package|\/tsconfig)\.jsonc?$/i.test(path) || !/\/hooks\/dispatch\.[jt]s$/.test(Deno.mainModule)
    );
}

export const maySkipHooks: Trigger = anyAction(({ git, program, argv, env, writes, deletes }) => {
  if (!git) {
    const namesHooks = ({ path }: { path: string }) =>
      /hook|husky|pre-commit|pre-push|commit-msg|\/\.git$|git\/?config$/i.test(path);
    return writes.some(namesHooks) || deletes.some(namesHooks) || (program !== "" && /uninstall$/.test(argv[1]));
  }
  return git.name === "config" || "--no-verify" in git.options || Object.keys({ ...env, ...git.config }).length > 0;
});

export const mayWeakenGuards: Trigger = anyAction((one, context) => mayRunGatekit(one) || mayTouchGuards(one, context));

export const mayRequestApproval: Trigger = async ({ event, actions }, state) =>
  event.name === "PreToolUse" ? (await actions()).some(({ argv }) => argv.includes("request")) : state !== undefined;

export const isUnclear: Trigger = anyAction(({ unknown }) => unknown.length);

// Lost work.

const HARMLESS_GIT = /^(status|diff|log|show|add|commit|push|fetch|rev-parse|ls-files|grep|blame|config|remote)$/;

function mayChangeWork({ writes, deletes, unknown, git }: Action): boolean {
  if (git?.name === "fetch" && git.operands.some((word) => word.includes(":"))) return true;
  return writes.length + deletes.length + unknown.length > 0 || (!!git && !HARMLESS_GIT.test(git.name));
}

function mayRewriteFile({ git, opaque, argv, cwd }: Action, own?: OwnWork): boolean {
  if (!git && argv.length > 2 && /^(add|remove|rm|(un)?install|i|update|version|pkg|get|mod)$/.test(argv[1])) {
    return true;
  }
  return opaque && !!own &&
    argv.some((word) =>
      /(fmt|format|prettier|black|isort|--fix|--write)$/.test(word) || resolvePath(cwd, word) in own.files
    );
}

export const mayLoseWork: Trigger = async ({ event, actions }, state) => {
  const own = state as OwnWork | undefined;
  if (event.name === "PreToolUse") {
    return (await actions()).some((one) => mayChangeWork(one) || mayRewriteFile(one, own));
  }
  return Object.values(own?.files ?? {}).some(({ call }) => call === (event.tool?.id ?? ""));
};

export const mayForce: Trigger = anyAction(({ git }) =>
  git?.name === "push" &&
  (Object.keys(git.options).some((option) => /^--(force|delete|mirror|prune)/.test(option)) ||
    // A remote's settings can force a push that names no branch.
    git.operands.length < 2 || [...git.operands, ...git.paths ?? []].some((word) => /^[+:]/.test(word)))
);

export const reachesOutside: Trigger = anyAction(({ writes, deletes }, { project }) => {
  const overwrites = writes.filter(({ kind, modeOnly }) => kind === "replace" || modeOnly);
  return [...deletes, ...overwrites].some(({ path }) => !isWithin(project.root, path));
});

// Secrets, and what cannot be taken back.

const NAME_HINT =
  /env|secret|credential|token|passw|key|auth|\.(?:pem|p8|p12|pfx|jks|ppk|tfvars|tfstate)|\/\.[^/.][^/]*$|\/\.(?:ssh|aws|config|docker|kube|azure|m2|gradle|gnupg|composer|bundle)\/|shadow$/i;
const PRINTER_HINT =
  /token|secret|credential|passw|key|auth|decrypt|config|dotenv|\b(?:vault|op|pass|sops|bw|gopass)\b/i;

function mayPrintCredential({ argv }: Action): boolean {
  return PRINTER_HINT.test(argv.slice(0, 8).join(" "));
}

export async function mayReveal(context: EventContext): Promise<boolean> {
  const { group, files, input } = context.event.tool!;
  if (group === "write" && !files.length) return mayHoldSecret(stringsIn(input).join("\n"), context);
  for (const action of await context.actions()) {
    if (action.shownVariables?.some((name) => name === "*" || /secret|token|pass|pwd|key|auth|cred|_/i.test(name))) {
      return true;
    }
    if (action.shown && mayPrintCredential(action)) return true;
    if (/^(?:gh|glab|aws|gsutil|gcloud|rclone)$/.test(action.program)) return true;
    if (action.opaque && action.argv.some((word) => NAME_HINT.test(`/${word}`))) return true;
    const isMessage = action.git && /^(?:commit|tag|notes)$/.test(action.git.name);
    if (isMessage && mayHoldSecret([...action.argv, action.stdin].join("\n"), context)) return true;
    if (action.git?.name === "diff" && hasUnignoredEnvFile(context)) return true;
    for (const { path, shown, uploaded, search } of action.reads) {
      if (uploaded || (shown ? NAME_HINT.test(path) : /[/.]env\b[^/]*$/.test(path))) return true;
      if (!shown) continue;
      context.deadline();
      if (search && lstat(path)?.isDirectory) {
        if ((await import("./gates/secrets/folders.ts")).secretFilesIn(path, context).next().done) continue;
        return true;
      }
      const text = textOf(path);
      if (text === undefined ? search || action.argv.length : mayHoldSureSecret(text, context)) return true;
    }
  }
  return false;
}

/** Most files have nothing that looks generated, and for those the env files are not read. */
function mayHoldSureSecret(text: string, context: EventContext): boolean {
  return /[A-Z\d]{12}|\d[A-Za-z]{1,9}\d[A-Za-z]/.test(text) ? mayHoldSecret(text, context) : hasSecretShape(text);
}

function hasUnignoredEnvFile(context: EventContext): boolean {
  return envFiles(context).length > 0 && !textOf(`${context.tree().root}/.gitignore`)?.includes(".env");
}

export async function mayWriteSecret(context: EventContext): Promise<boolean> {
  const { tool } = context.event;
  if (tool!.group !== "read" && mayHoldSecret(stringsIn(tool!.input).join("\n"), context)) return true;
  return (await context.actions()).some((action) =>
    !restoresFiles(action) &&
    action.writes.some(({ path, text, draft, from, kind }) =>
      kind !== "touch" && (from || draft || NAME_HINT.test(`/${basename(path)}`) || text?.includes("[redacted]") ||
        (text === undefined ? action.argv.length : mayHoldSecret(text, context)))
    )
  );
}

export const mayStage: Trigger = anyAction(({ git }) => git && ["add", "commit", "update-index"].includes(git.name));

export function mayShowSecret(context: EventContext): boolean {
  const { tool, result } = context.event;
  // A writing tool's output repeats the file for the host's display, not for the model.
  if (tool?.group === "write" && tool.files.length) return false;
  return mayHoldSecret(stringsIn(result?.output).join("\n"), context);
}

export async function mayBeIrreversible({ event: { tool }, actions }: EventContext): Promise<boolean> {
  if (tool?.command === undefined) {
    return !tool?.files.length && /drop|trunc|delete|destroy|reset|flush|update|remove/i.test(JSON.stringify(tool));
  }
  const unknownToShell = (await actions()).filter(({ opaque, program, writes }) =>
    (opaque && !/^(node|deno|cargo|go|pytest|vitest|jest|tsc|eslint)$/.test(program)) || program === "ssh" ||
    writes.some(({ path }) => path.startsWith("/dev/"))
  );
  return unknownToShell.length > 0 &&
    unknownToShell.some((await import("./gates/irreversible/programs.ts")).mayDestroy);
}

export const mayChangeUnseen: Trigger = async ({ event, actions }, state) =>
  state !== undefined ||
  (event.name === "PreToolUse" && (await actions()).some(({ opaque, unknown }) => opaque || unknown.length));

export const mayDownload: Trigger = anyAction(({ program }) =>
  /^(?:curl|wget|fetch|http|xh|aria2c|i(?:wr|rm|ex)$|invoke-)/i.test(program)
);

export const mayOverwrite: Trigger = anyAction(({ writes, deletes }) =>
  deletes.length || writes.some(({ kind }) => /replace|edit/.test(kind))
);

// Evidence.

/** A plan can be approved in a project that has no checks. */
function hasPlans({ project: { store, git } }: EventContext): boolean {
  return [store.dir, git && `${git.commonDir}/gatekit`].some((dir) => dir && lstat(`${dir}/plans.json`));
}

export async function concernsStop(context: EventContext, state: unknown): Promise<boolean> {
  const { event: { name, tool, stop }, policy, actions } = context, work = (state as Owed | undefined)?.work ?? [];
  if (stop) return work.length > 0 || (Boolean(policy.require.stop?.length) && (!state || !!(state as Owed).forgotten));
  if (name.startsWith("Post")) {
    return work.some(({ spans }) => spans.some(({ until, call }) => !until && call === tool?.id));
  }
  const mayChange = name === "SessionStart"
    ? state === undefined
    : tool?.group === "other" || (await actions()).some((one) => changesFiles(one) || one.opaque || one.unknown.length);
  return mayChange && (Boolean(policy.require.stop?.length) || hasPlans(context));
}

function needsChecks(act: "commit" | "push", subcommands: string[]): Trigger {
  return async ({ policy, actions }) =>
    Boolean(policy.require[act]?.length) && (await actions()).some(({ git }) => git && subcommands.includes(git.name));
}

export const commitNeedsChecks: Trigger = needsChecks("commit", ["commit"]);
export const pushNeedsChecks: Trigger = needsChecks("push", ["push", "send-pack", "subtree"]);

export const mayChangeInputs: Trigger = async ({ event, policy, actions }, state) => {
  if (!Object.values(policy.checks).some(({ inputs }) => inputs)) return false;
  if (event.name === "PreToolUse") return (await actions()).some(changesFiles);
  return state !== undefined || event.tool?.group === "write";
};

export const mayChangeFiles: Trigger = anyAction(changesFiles);

// Rules, and the conversation.

let judge: Promise<typeof import("../lib/rules/judge.ts")> | undefined;

/** Whether some rules yield anything for this event. Their gate is loaded only then. */
async function haveAnything(rules: Rule[], context: EventContext, state: unknown): Promise<boolean> {
  const { judgeRules } = await (judge ??= import("../lib/rules/judge.ts"));
  return (await judgeRules(context, rules, state as Memory | undefined)).length > 0;
}

export const rulesApply: Trigger = (context, state) =>
  context.policy.rules.length > 0 && haveAnything(context.policy.rules, context, state);

/** The compiled policy has a preset's rules. */
export function presetApplies(id: string): Trigger {
  return (context, state) => haveAnything(context.policy.gates[id].rules ?? [], context, state);
}

export const pipelinesApply: Trigger = ({ policy, event }, state) =>
  Boolean(state ?? (event.tool && Object.keys(policy.pipelines).length));

export function plansOrIsNoCall({ event: { tool } }: EventContext): boolean {
  return !tool ||
    /^(todo_?write|write_?todos|task_?(create|update|list)|update_(plan|todo)|exit_?plan_?mode)$/i.test(tool.name);
}

/** The gate notes between which sizes of the transcript it has nothing to say. */
export const mayAdviseCompacting: Trigger = ({ event: { agent, tool, transcript } }, state) => {
  if (agent) return false;
  const quiet = (state as { quiet?: number[] } | undefined)?.quiet;
  const size = quiet && tool && transcript ? lstat(transcript)?.size : undefined;
  return size === undefined || size < quiet![0] || size >= quiet![1];
};

export const concernsRecap: Trigger = (context) =>
  context.event.name === "SessionStart" ? context.event.source === "compact" : plansOrIsNoCall(context);

export const asksUser: Trigger = ({ event }) => event.tool?.group === "question";

export const mayHoldFacts: Trigger = (context) => plansOrIsNoCall(context) || context.event.tool?.group === "question";

export const awaitsDirective: Trigger = ({ event: { tool, agent } }, waiting) =>
  !tool || (Array.isArray(waiting) && waiting.includes(agent?.id));

export const holdsPrompt: Trigger = ({ event: { tool } }) => !tool || "prompt" in tool.input;
