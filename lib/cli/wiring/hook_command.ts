import { OLDEST_DENO, VERSION } from "../../base/version.ts";
import type { HookCommand, Host, Reply } from "../../hosts/host.ts";
import { notGuarding } from "../../hosts/not_guarding.ts";
import { defaultHost } from "../../hosts/registry.ts";
import { NO_CONFIG } from "../../ledger/launcher.ts";
import { entryFlags, importingGatekit } from "./entry_script.ts";
import { type Runtime, scriptWords } from "./runtime.ts";
import { posix, powershell, REASON, type ShellSyntax } from "./shells.ts";
import { unlessSettled } from "./unless_settled.ts";

/** How the hook is started. */
export interface HookLaunch {
  /**
   * `local` and `user` hold this machine's paths. The others hold none: `shared` runs the published package, `plugin`
   * the plugin's own copy, and `tracked` a script in `.gatekit/`, for a host whose only settings file is committed.
   */
  origin: "local" | "user" | "shared" | "plugin" | "tracked";
  /** Needed by the origins that run this machine's copy. */
  runtime?: Runtime;
  /** A hook that cannot start blocks the call. */
  strict: boolean;
  /** The team's own script, relative to the root. */
  entry?: string;
  /** `shared` wiring fetches the npm package, which brings Deno, and not the one on JSR. */
  npm?: boolean;
  /** The command is for Windows. */
  windows: boolean;
  /** Git Bash is known to be on that Windows. */
  gitBash?: boolean;
}

/**
 * Most of the hook's code runs once. Compiled ahead, it comes whole from Deno's code cache, and a function that runs a
 * few times is not worth profiling. Quoted for PowerShell, which would split it at the comma.
 */
const V8_FLAGS = "'--v8-flags=--no-lazy,--invocation-count-for-feedback-allocation=200'";
const HOOK_SCRIPT = ".gatekit/hook";
/** The file in the plugin that holds `pluginScript`. */
export const PLUGIN_SCRIPT = "hooks/prepare.sh";

/** Why the hook cannot run, and what to do. These go into JSON as they are, so they have no double quotes. */
const WHY = {
  noDeno: `Deno is not installed. Install Deno ${OLDEST_DENO} or later.`,
  noFiles: "its files are missing. Run `gatekit init` again.",
  noScript: "it is not set up in this working tree. Run `gatekit init`.",
  noPackage: "its npm package could not be fetched. Run `npx @gatekit/gatekit init`.",
  noStart: `its hook cannot start. It needs Deno ${OLDEST_DENO} or later: run \`deno upgrade\`, then \`gatekit init\`.`,
};

function denoRun(syntax: ShellSyntax, launch: HookLaunch, args: string, pluginVariable = ""): string {
  const { origin, entry, runtime } = launch;
  // Quoted for PowerShell, which would split the second flag at its dot.
  const permissions = syntax === posix
    ? "--allow-read --allow-write=.gatekit"
    : "--allow-read '--allow-write=.gatekit'";
  const run = (deno: string, script: string) =>
    syntax.call(deno, `run --quiet --no-prompt ${permissions} ${V8_FLAGS} ${script} ${args}`);
  if (origin === "plugin") {
    const [config, script] = ["deno.json", "hooks/dispatch.ts"].map((file) => syntax.beneath(pluginVariable, file));
    return run("deno", `--config ${config} --frozen ${script}`);
  }
  if (origin === "shared") {
    const published = `jsr:@gatekit/gatekit@${VERSION}`;
    const script = entry ? syntax.quote(...importingGatekit(published), `./${entry}`) : `${published}/dispatch`;
    return run("deno", `${NO_CONFIG.join(" ")} ${script}`);
  }
  const words = entry ? [...entryFlags(runtime!.copy), `./${entry}`] : scriptWords(runtime!, "hooks/dispatch.ts");
  return run(syntax.pinnedDeno, syntax.quote(...words));
}

/** The tests for what this machine's hook needs, each with the statement that names what is missing. */
function ownNeeds(syntax: ShellSyntax, runtime: Runtime): [string, string][] {
  const script = scriptWords(runtime, "hooks/dispatch.ts").at(-1)!;
  const needs: [string, string][] = [[syntax.lacksProgram(syntax.pinnedDeno), syntax.setReason(WHY.noDeno)]];
  // The files come first: a Deno that was kept goes missing with them, and then it is `init` that helps.
  return /^https?:/.test(script)
    ? needs
    : [[syntax.lacksFile(syntax.quote(script)), syntax.setReason(WHY.noFiles)], ...needs];
}

/** The events on which the person is told. A teammate who never set gatekit up hears of it once a session. */
function eventsToTell({ origin }: HookLaunch): string[] {
  return origin === "local" || origin === "user"
    ? ["SessionStart", "UserPromptSubmit", "PreToolUse"]
    : ["SessionStart"];
}

/** What the command answers where it cannot run. Only `strict` blocks. */
function whenOff(host: Host, event: string, tells: boolean, strict = false): Reply {
  const reply = notGuarding(host, event, REASON, tells);
  return strict ? { stderr: reply.stderr, code: 2 } : reply;
}

/** What each of the plugin's commands does before it starts the hook. */
export function pluginScript(host: Host): string {
  const noDeno = `${posix.setReason(WHY.noDeno)}; ${posix.answer(whenOff(host, "PreToolUse", false))}`;
  return [
    "# Each command in hooks.json reads this first. tests/hosts/plugin_test.ts writes both.",
    "",
    "# The hook may write only to ./.gatekit, so go to the nearest folder with .git, or else with gatekit.jsonc.",
    posix.toRoot(host.wiring.projectVariable),
    "",
    posix.choose([[posix.lacksProgram("deno"), noDeno]]),
    "",
  ].join("\n");
}

function commandIn(syntax: ShellSyntax, host: Host, event: string, launch: HookLaunch): string {
  const { origin, runtime } = launch, name = host.events[event];
  const strict = launch.strict && name === "PreToolUse";
  const tells = eventsToTell(launch).includes(name);
  // Waiting for the hook keeps the shell's process, so a failure of Deno itself is caught only off the usual path.
  const waits = tells && name !== "PreToolUse";
  const maySkip = name === "PostToolUse" && host === defaultHost && syntax === posix;
  const start = (command: string) => {
    if (waits) return `${syntax.attempt(command)}; ${syntax.setReason(WHY.noStart)}`;
    const last = syntax.finish(command, strict);
    return maySkip ? unlessSettled(last, `${host.id} ${origin}`) : last;
  };
  const args = `--contract ${host.id} --origin ${origin} ${syntax.environmentFlags} ${event}`;
  const startDeno = start(denoRun(syntax, launch, args, host.wiring.pluginVariable));
  const noDeno: [string, string] = [syntax.lacksProgram("deno"), syntax.setReason(WHY.noDeno)];
  const off = syntax.answer(whenOff(host, event, tells, strict));
  if (origin === "plugin") {
    // Under `command`, a script that is gone does not end the shell with 2, which would block.
    const run = `command . ${syntax.beneath(host.wiring.pluginVariable!, PLUGIN_SCRIPT)}; ${startDeno}`;
    return tells ? syntax.line([syntax.choose([noDeno], run), off]) : run;
  }
  const toRoot = syntax.toRoot(host.wiring.projectVariable);
  if (origin === "local" || origin === "user") {
    return syntax.line([toRoot, syntax.pin(runtime!), syntax.choose(ownNeeds(syntax, runtime!), startDeno), off]);
  }

  // Whoever has run `init` stays guarded by their own copy, whether or not the package can be fetched.
  const file = HOOK_SCRIPT + syntax.script.extension;
  const excuse = strict || waits ? "" : `${syntax.excuseScript}; `;
  const script: [string, string] = [syntax.hasFile(file), excuse + start(`${syntax.script.call(file)} ${args}`)];
  if (origin === "tracked") return syntax.line([toRoot, syntax.choose([script], syntax.setReason(WHY.noScript)), off]);
  if (!launch.npm) return syntax.line([toRoot, syntax.choose([script, noDeno], startDeno), off]);
  const entry = launch.entry ? ["--entry", launch.entry] : [];
  const setUp = `${syntax.quote("--yes", `@gatekit/gatekit@${VERSION}`, "init", ...entry)} --hook-only`;
  // In a dev container the script may be the host machine's, or be left from an image that is gone.
  const fetch = name === "SessionStart"
    ? [syntax.choose([script]), syntax.npx(setUp, false)]
    : [syntax.choose([[syntax.lacksFile(file), syntax.npx(setUp, true)]])];
  return syntax.line([
    toRoot,
    ...fetch,
    syntax.choose([script], syntax.setReason(WHY.noPackage)),
    off,
  ]);
}

/** The shell in which a host runs the hook. */
export function shellFor(
  { wiring }: Host,
  { windows, gitBash }: Pick<HookLaunch, "windows" | "gitBash">,
): HookCommand["shell"] {
  return !windows || (wiring.usesGitBash && (gitBash || !wiring.canNamePowerShell)) ? "posix" : "powershell";
}

/** The command line that a host runs on one of its events. */
export function hookCommand(host: Host, event: string, launch: HookLaunch): HookCommand {
  const forPosix = commandIn(posix, host, event, launch);
  return {
    posix: host.wiring.anyShell ? `sh -c ${posix.quote(forPosix)}` : forPosix,
    powershell: commandIn(powershell, host, event, launch),
    shell: shellFor(host, launch),
  };
}

/** The scripts in `.gatekit/` that `tracked` and `shared` wiring start, by name. */
export function hookScripts(runtime: Runtime, entry?: string): Record<string, string> {
  const launch: HookLaunch = { origin: "local", runtime, entry, strict: false, windows: false };
  return Object.fromEntries([posix, powershell].map((syntax) => {
    const start = syntax.script.last(denoRun(syntax, launch, syntax.script.rest));
    const lines = [syntax.pin(runtime), syntax.choose(ownNeeds(syntax, runtime), start), syntax.scriptFails];
    return [`hook${syntax.script.extension}`, `${lines.join("\n")}\n`];
  }));
}
