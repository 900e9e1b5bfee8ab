import { VERSION } from "../../base/version.ts";
import type { HookCommand, Host, Reply } from "../../hosts/host.ts";
import { isolationFlags, NO_CONFIG, ownFile } from "../../ledger/launcher.ts";
import { entryFlags, importingGatekit } from "./entry_script.ts";
import type { DenoInstall } from "./runtime.ts";
import { posix, powershell, type ShellSyntax } from "./shells.ts";

/** How the hook is started. */
export interface HookLaunch {
  /**
   * `local` and `user` hold this machine's paths. The others hold none: `shared` runs the published package, `plugin`
   * the plugin's own copy, and `tracked` a script in `.gatekit/`, for a host whose only settings file is committed.
   */
  origin: "local" | "user" | "shared" | "plugin" | "tracked";
  /** Needed by the origins that run this machine's copy. */
  runtime?: DenoInstall;
  /** A hook that cannot start blocks the call. */
  strict: boolean;
  /** The team's own script, relative to the root. */
  entry?: string;
  /** The command is for Windows. */
  windows: boolean;
}

/**
 * Most of the hook's code runs once. Compiled ahead, it comes whole from Deno's code cache, and a function that runs a
 * few times is not worth profiling. Quoted for PowerShell, which would split it at the comma.
 */
const V8_FLAGS = "'--v8-flags=--no-lazy,--invocation-count-for-feedback-allocation=200'";
const HOOK_SCRIPT = ".gatekit/hook";
/** The file in the plugin that holds `pluginScript`. */
export const PLUGIN_SCRIPT = "hooks/prepare.sh";

function denoRun(syntax: ShellSyntax, { origin, entry }: HookLaunch, pluginVariable = ""): string {
  // Quoted for PowerShell, which would split the second flag at its dot.
  const permissions = syntax === posix
    ? "--allow-read --allow-write=.gatekit"
    : "--allow-read '--allow-write=.gatekit'";
  const run = `run --quiet --no-prompt ${permissions} ${V8_FLAGS}`;
  if (origin === "plugin") {
    const [config, script] = ["deno.json", "hooks/dispatch.ts"].map((file) => syntax.beneath(pluginVariable, file));
    return `${syntax.deno} ${run} --config ${config} --frozen ${script}`;
  }
  if (origin === "shared") {
    const published = `jsr:@gatekit/gatekit@${VERSION}`;
    const script = entry ? syntax.quote(...importingGatekit(published), `./${entry}`) : `${published}/dispatch`;
    return `${syntax.deno} ${run} ${NO_CONFIG.join(" ")} ${script}`;
  }
  const words = entry ? [...entryFlags(), `./${entry}`] : [...isolationFlags(), ownFile("hooks/dispatch.ts")];
  return `${syntax.pinnedDeno} ${run} ${syntax.quote(...words)}`;
}

/** What the command answers where it cannot run: a teammate is told once a session, and not blocked. */
function whenMissing(host: Host, event: string, why: string, blocks: boolean): Reply {
  const source = { name: host.events[event], hostName: event, cwd: "" };
  const text = `gatekit is not guarding this session: ${why}.`;
  if (blocks) return { stderr: text, code: 2 };
  if (source.name !== "SessionStart") return { ...host.encode({}, source), stderr: text };
  return host.encode(host.can.noticeOn.length ? { notice: text } : { context: `Tell the user: ${text}` }, source);
}

function needsDeno(syntax: ShellSyntax, host: Host, event: string, blocks = false): string {
  return syntax.unless("deno", whenMissing(host, event, "Deno is not installed", blocks));
}

/** What each of the plugin's commands does before it starts the hook. */
export function pluginScript(host: Host): string {
  return [
    "# Each command in hooks.json reads this first. tests/hosts/plugin_test.ts writes both.",
    "",
    "# The hook may write only to ./.gatekit, so go to the nearest folder with .git, or else with gatekit.jsonc.",
    posix.toRoot(host.wiring.projectVariable),
    "",
    needsDeno(posix, host, "PreToolUse"),
    "",
  ].join("\n");
}

function commandIn(syntax: ShellSyntax, host: Host, event: string, launch: HookLaunch): string {
  const { origin, runtime } = launch;
  const strict = launch.strict && host.events[event] === "PreToolUse";
  const file = HOOK_SCRIPT + syntax.script.extension;
  const run = (start: string) =>
    syntax.finish(`${start} --contract ${host.id} --origin ${origin} ${syntax.environmentFlags} ${event}`, strict);
  const runDeno = run(denoRun(syntax, launch, host.wiring.pluginVariable));
  if (origin === "plugin") {
    const notice = host.events[event] === "SessionStart" ? [needsDeno(syntax, host, event)] : [];
    // Under `command`, a script that is gone does not end the shell with 2, which would block.
    return [...notice, `command . ${syntax.beneath(host.wiring.pluginVariable!, PLUGIN_SCRIPT)}`, runDeno].join("; ");
  }
  const preparation = origin === "tracked"
    ? syntax.unless({ file }, whenMissing(host, event, "run its init in this working tree", strict))
    : origin === "local" || origin === "user"
    ? syntax.pin(runtime!)
    : needsDeno(syntax, host, event, strict);
  const runScript = run(syntax.script.call(file));
  return [
    syntax.toRoot(host.wiring.projectVariable),
    // Whoever has run `init` stays guarded by their own copy, whether or not the package can be fetched.
    ...origin === "shared" ? [syntax.ifExists(file, runScript)] : [],
    preparation,
    origin === "tracked" ? runScript : runDeno,
  ].join("; ");
}

/** The command line that a host runs on one of its events. */
export function hookCommand(host: Host, event: string, launch: HookLaunch): HookCommand {
  const forPosix = commandIn(posix, host, event, launch);
  return {
    posix: host.wiring.anyShell ? `sh -c ${posix.quote(forPosix)}` : forPosix,
    powershell: commandIn(powershell, host, event, launch),
    shell: launch.windows && !host.wiring.usesGitBash ? "powershell" : "posix",
  };
}

/** The scripts in `.gatekit/` that `tracked` and `shared` wiring start, by name. */
export function hookScripts(launch: HookLaunch): Record<string, string> {
  return Object.fromEntries([posix, powershell].map((syntax) => [
    `hook${syntax.script.extension}`,
    `${syntax.pin(launch.runtime!)}\n${
      syntax.finish(`${denoRun(syntax, { ...launch, origin: "local" })} ${syntax.script.rest}`, false)
    }\n`,
  ]));
}
