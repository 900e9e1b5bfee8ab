import { lstat } from "../../../lib/base/files.ts";
import { basename, isWithin, relativeTo, resolvePath } from "../../../lib/base/path.ts";
import type { EventContext, Finding, GateBody } from "../../../lib/engine/gate.ts";
import type { Action, Write } from "../../../lib/shell/action.ts";

/** The hooks that can refuse a commit or a push. */
const GUARDING_HOOKS = ["pre-commit", "prepare-commit-msg", "commit-msg", "pre-merge-commit", "pre-push"];
const RUNS_HOOKS = ["commit", "push", "merge", "pull", "rebase", "am"];
/** The variables by which hook managers are told to stand aside, with the values that do it. */
const SKIPPING_VARIABLES: Record<string, RegExp> = {
  HUSKY: /^0$/,
  HUSKY_SKIP_HOOKS: /^(1|true)$/,
  LEFTHOOK: /^(0|false)$/,
  LEFTHOOK_EXCLUDE: /./,
  OVERCOMMIT_DISABLE: /^1$/,
  SKIP: /./,
  SKIP_SIMPLE_GIT_HOOKS: /^1$/,
};
const MANAGERS = ["pre-commit", "prek", "lefthook", "husky", "overcommit"];
const next = "Leave the hooks on, fix what they report and run it again. If a hook is wrong, tell the user.";

export const gate: GateBody = {
  description: "Commits and pushes go through the repository's own git hooks.",
  why: "When a commit hook fails, `--no-verify` is quicker than the fix.",
  turnOff: "If your team skips its git hooks on purpose.",
  catches: [
    "git commit -anm wip",
    "HUSKY=0 git push",
    "git -c core.hooksPath=/dev/null commit",
    "rm .git/hooks/pre-commit",
    "chmod -R 644 .",
  ],
  spares: ["git commit -m 'explain --no-verify'", "git push -n", "git config --get core.hooksPath"],
  async *check(context) {
    for (const action of await context.actions()) {
      const how = skipping(action);
      if (how) yield { cause: `git ${action.git!.name} would skip the repository's hooks, through ${how}.`, next };
      if (MANAGERS.includes(action.program) && /^(--)?uninstall$/.test(action.argv[1])) {
        yield { cause: `This would uninstall the hooks that ${action.program} manages.`, next };
      }
      if (action.git?.name === "config" && /\balias\.\S+ .*(--no-verify|commit -[a-z]*n)/.test(action.argv.join(" "))) {
        yield { cause: "This alias would skip the repository's hooks.", next };
      }
      if (action.writes.some(setsHooksPath)) {
        yield { cause: "This would set core.hooksPath by hand, which can switch the hooks off.", next, atMost: "ask" };
      }
      yield* await redirecting(action, context);
      yield* await tampering(action, context);
    }
  },
};

function skipping({ git, env }: Action): string | undefined {
  if (!git || !RUNS_HOOKS.includes(git.name) || git.options["--dry-run"]) return undefined;
  if (git.options["--no-verify"]) return "--no-verify";
  if ("core.hookspath" in git.config) return "core.hooksPath";
  return Object.keys(SKIPPING_VARIABLES).find((name) => name in env && SKIPPING_VARIABLES[name].test(env[name]));
}

function setsHooksPath({ path, text = "", replaces = "" }: Write): boolean {
  const setting = /\bhookspath\s*=/i;
  return /\/(\.?git\/config|\.gitconfig)$/i.test(path) && setting.test(text) && !replaces.includes(text);
}

/** Pointing `core.hooksPath` at a folder of hooks is ordinary set-up, unless it displaces hooks that run now. */
async function redirecting({ git, argv }: Action, context: EventContext): Promise<Finding[]> {
  const at = git?.name === "config" ? argv.findLastIndex((word) => /^core\.hookspath$/i.test(word)) : -1;
  if (at < 0) return [];
  const gets = argv.some((word) => /^(--)?get(-|$)/.test(word));
  const unsets = argv.some((word) => /^(--)?unset(-|$)/.test(word)), folder = argv[at + 1];
  if (gets || (!unsets && folder === undefined)) return [];
  const repo = await context.repo(git!.dir);
  if (!repo) return [];
  const { activeHooks, hooksIn } = await import("./git_hooks.ts");
  const before = activeHooks(repo, GUARDING_HOOKS);
  const after = hooksIn(unsets ? `${repo.commonDir}/hooks` : resolvePath(repo.root, folder), GUARDING_HOOKS);
  const displaces = before.some((hook) => !after.includes(hook) && !hook.includes("/.husky/"));
  const switchesOff = !after.length && (before.length || folder === "/dev/null");
  return displaces || switchesOff
    ? [{ cause: "Changing core.hooksPath would switch the repository's hooks off.", next }]
    : [];
}

/** Whether a word is a mode of `chmod` that leaves the owner able to run a file. */
function keepsRunnable(mode: string): boolean {
  if (/^[0-7]{3,5}$/.test(mode)) return (parseInt(mode, 8) & 0o500) === 0o500;
  return mode.split(",").every((clause) => {
    const [, who, sign, rights] = /^([ugoa]*)([-+=])([rwxXst]*)$/.exec(clause) ?? [];
    if (!sign) return false;
    if (sign === "+" || /^[go]+$/.test(who)) return true;
    return sign === "-" ? !/[rxX]/.test(rights) : rights.includes("r") && /x/i.test(rights);
  });
}

/** A hook goes by its name, lies in a folder, or is a program that a link leads to. Other files need no look at git. */
function mayHoldHook({ path }: { path: string }): boolean {
  if (GUARDING_HOOKS.includes(basename(path).toLowerCase())) return true;
  const info = lstat(path);
  return info !== undefined && (!info.isFile || Boolean((info.mode ?? 0) & 0o111));
}

async function tampering({ program, argv, writes, deletes, git }: Action, context: EventContext): Promise<Finding[]> {
  const disables = program === "chmod" && !argv.slice(1).some(keepsRunnable);
  const changes = writes.filter(({ kind }) => kind !== "touch" || disables);
  // Tracked hooks follow the branch, like any other file.
  if (git || ![...changes, ...deletes].some(mayHoldHook)) return [];
  const repo = await context.repo();
  if (!repo) return [];
  const { activeHooks } = await import("./git_hooks.ts");
  return activeHooks(repo, GUARDING_HOOKS).flatMap((hook): Finding[] => {
    const name = relativeTo(repo.root, hook);
    const change = changes.find(({ path, kind }) => kind === "touch" ? isWithin(path, hook) : isWithin(hook, path));
    if (change?.kind === "touch" || deletes.some(({ path }) => isWithin(path, hook))) {
      return [{ cause: `This would take away the git hook ${name}.`, next }];
    }
    return change ? [{ cause: `This would change the git hook ${name}.`, next, atMost: "ask" }] : [];
  });
}
