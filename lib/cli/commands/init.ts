import { GatekitError } from "../../base/errors.ts";
import { lstat } from "../../base/files.ts";
import { relativeTo, resolvePath } from "../../base/path.ts";
import { defaultHost, HOST_IDS, loadHosts } from "../../hosts/registry.ts";
import { readInstall } from "../../ledger/install.ts";
import { POLICY_FILE, type Project } from "../../ledger/project.ts";
import { type CliCall, type Command, JSON_FLAG, UsageError } from "../command.ts";
import { entryFiles } from "../wiring/entry_script.ts";
import { askInitQuestions } from "./init_questions.ts";
import { type InitOptions, install, installHookOnly } from "./install.ts";
import { Report } from "../report/lines.ts";
import { isInteractive, print, printError } from "../terminal.ts";
import { hostsInUse } from "../wiring/detect.ts";
import { settingsText } from "../wiring/host_settings.ts";
import { gitBash } from "../wiring/on_path.ts";
import { isFromNpm, lastingRuntime, runtimeInPlace } from "../wiring/runtime.ts";
import { usualCache } from "../wiring/run_deno.ts";
import { requireOwnState } from "../ownership.ts";

export const command: Command = {
  details: [
    "It merges into each host's settings, keeps everything else in them, and proves that the hook runs. The first time",
    "at a terminal, with no flags, it asks a few questions. The hook runs from a copy of this gatekit, so to upgrade,",
    "run the newer one's init.",
  ].join("\n"),
  flags: {
    host: { value: "ID", repeats: true, choices: HOST_IDS, description: "A host to wire. By default, those in use." },
    shared: { description: "Write portable wiring into the committed settings, for the whole team." },
    npm: { description: "With --shared, fetch gatekit from npm, which brings Deno, and not from JSR." },
    user: { description: "Guard every repository, from the hosts' user-level settings." },
    strict: { description: "Block a call when the hook cannot start or times out." },
    "no-strict": { description: "Take that back." },
    git: { description: "Also judge commits and pushes in git's own hooks." },
    require: { description: "In a new policy, require the proposed checks before stopping and pushing." },
    entry: { value: "FILE", description: "Run the team's own script, which calls runHook, as the hook." },
    "hook-only": { description: "Set up only what committed wiring starts, and change no file outside .gatekit." },
    "status-line": { description: "Show what is verified and what waits, in a host that has a status line." },
    windows: { description: "Write the commands for Windows, as it does by itself there." },
    yes: { description: "Ask nothing." },
    print: { description: "Change nothing, and print a hooks.json to paste by hand." },
    "dry-run": { description: "Change nothing, and show what would change." },
    ...JSON_FLAG,
  },
  examples: [
    ["init", "guard this project on this machine"],
    ["init --host codex --strict", "wire one host, and fail closed"],
    ["init --shared", "guard it for everyone who clones it"],
    ["init --user", "guard all your repositories"],
  ],
  async run(call) {
    if (!call.has("user")) requireOwnState(call.project);
    if (!["user", "print", "hook-only"].some(call.has)) refuseHomeFolder(call.project);
    const options = await initOptionsOf(call);
    if (call.has("hook-only")) return installHookOnly(call.project, options, new Report(call.has("json")));
    if (call.has("print")) {
      await options.runtime.prepare();
      if (new Set(call.values("host")).size > 1) printError("--print shows one host at a time. This is the first.");
      const host = call.has("host") ? options.hosts[0] : defaultHost;
      print(settingsText(host, { ...options.choice, runtime: options.runtime, strict: call.has("strict") }).trimEnd());
      return true;
    }
    const isFirstPlainRun = !Object.keys(command.flags!).some(call.has) && !readInstall(call.project);
    return install(
      call.project,
      isFirstPlainRun && isInteractive() ? await askInitQuestions(call.project, options) : options,
      new Report(call.has("json")),
    );
  },
};

/** A policy in the home folder would make one project of all that is in it. One that is there already was meant. */
function refuseHomeFolder({ root, home }: Project): void {
  if (root !== home || lstat(`${root}/${POLICY_FILE}`)) return;
  throw new GatekitError(
    `${root} is your home folder, not a project, so nothing was changed.`,
    "Run `init` in a project, or `init --user` to guard all your repositories.",
  );
}

async function initOptionsOf({ has, value, values, project, cwd }: CliCall): Promise<InitOptions> {
  const clash = has("user") && ["shared", "entry", "git", "require"].find(has);
  if (clash) throw new UsageError(`--${clash} is about one project, and --user about all.`, "Run init once for each.");
  if (has("npm") && !has("shared")) throw new UsageError("--npm is about shared wiring.", "Add --shared.");
  const other = has("hook-only") && ["host", "shared", "user", "git", "require", "print", "dry-run"].find(has);
  if (other) throw new UsageError(`--hook-only does not go with --${other}.`, "Leave one of them out.");
  const named = value("entry") ?? (has("user") ? undefined : readInstall(project)?.entry);
  const [entry, ...entryImports] = named
    ? await entryFiles(project, resolvePath(has("entry") ? cwd : project.root, named))
    : [];
  const runtime = has("print") ? await runtimeInPlace() : await lastingRuntime(project.home);
  // An entry script's own packages are in the cache where the team's other scripts have theirs.
  if (entry) runtime.cache = await usualCache();
  return {
    runtime,
    hosts: has("host") ? await loadHosts(values("host")) : await hostsInUse(project),
    choice: {
      origin: has("user") ? "user" : has("shared") ? "shared" : "local",
      npm: has("npm") || isFromNpm(),
      strict: has("strict") || (has("no-strict") ? false : undefined),
      entry,
      windows: has("windows") || Deno.build.os === "windows",
      gitBash: gitBash() !== undefined,
    },
    entryImports,
    folder: relativeTo(project.root, cwd),
    gitHooks: has("git"),
    statusLine: has("status-line"),
    requireChecks: has("require"),
    dryRun: has("dry-run"),
  };
}
