import { lstat } from "../../base/files.ts";
import { basename } from "../../base/path.ts";
import { proposeChecks } from "../../contract/propose.ts";
import type { Host } from "../../hosts/host.ts";
import { readInstall } from "../../ledger/install.ts";
import { POLICY_FILE, type Project } from "../../ledger/project.ts";
import { adoptPolicy, needsStarterPolicy, starterPolicy, writeSchema } from "./first_policy.ts";
import { installGitHooks } from "../wiring/git_hooks.ts";
import { misnamedPolicies, requirePersonal } from "../policy.ts";
import type { Report } from "../report/lines.ts";
import { mentionRuleFiles } from "../suggest/mention.ts";
import { planApproveTask } from "../wiring/approve_task.ts";
import { makeChanges } from "../wiring/changes.ts";
import { jsonIndentOf, writeFormatterSettings } from "../wiring/formatters.ts";
import { prepared, recordInstall, writeHookScripts } from "../wiring/machine_setup.ts";
import { writeLauncher } from "../wiring/launcher_script.ts";
import { planExclusions } from "../wiring/exclusions.ts";
import type { PlannedRuntime } from "../wiring/runtime.ts";
import {
  missesSubfolders,
  planSubfolder,
  planWiring,
  SUBFOLDER_GAP,
  type WiringChoice,
  type WiringPlan,
} from "../wiring/plan.ts";
import { movedSettingsPath } from "../wiring/settings_files.ts";
import { reportSilencers } from "../wiring/silenced.ts";
import { planStatusLines } from "../wiring/status_line.ts";
import { probe } from "../wiring/probe.ts";

/** What the person wants of `init`. */
export interface InitOptions {
  hosts: Host[];
  choice: WiringChoice;
  runtime: PlannedRuntime;
  /** The project's files that the entry script imports. */
  entryImports: string[];
  /** The folder in which `init` was run, relative to the root. */
  folder: string;
  gitHooks: boolean;
  statusLine: boolean;
  requireChecks: boolean;
  dryRun: boolean;
}

/** Wires the hosts, puts the first policy into force, and tries each hook. Gives whether all went well. */
export async function install(around: Project, options: InitOptions, report: Report): Promise<boolean> {
  const runtime = options.dryRun ? options.runtime : await prepared(options.runtime, report);
  const choice = { ...options.choice, runtime };
  const isPersonal = choice.origin === "user";
  const project = isPersonal ? requirePersonal(around) : around;
  const plans: WiringPlan[] = [];
  for (const host of options.hosts) {
    await report.attempt("bad", host.id, () => plans.push(planWiring(project, host, choice)));
  }
  if (!plans.length) return report.finish({ changed: [] });
  const withStatusLine = await planStatusLines(project, plans, options.statusLine, report);
  const subfolders = subfoldersOf(project, options), beneath: WiringPlan[] = [];
  for (const plan of plans.filter(({ host }) => missesSubfolders(host, choice))) {
    for (const folder of subfolders) {
      await report.attempt("bad", plan.host.id, () => beneath.push(planSubfolder(project, plan, folder)));
    }
  }
  const task = await report.attempt("note", "task", () => planApproveTask(project));
  const files = [...[...plans, ...beneath].flatMap((plan) => plan.files), ...task ? [task.file] : []];
  const proposed = await needsStarterPolicy(project) ? await proposeChecks(project.root) : undefined;
  const changes = [
    ...planExclusions(project, [...plans, ...beneath, ...withStatusLine]),
    ...proposed ? [starterPolicy(project.root, proposed, options.requireChecks)] : [],
    ...files.flatMap((file) => file.change(jsonIndentOf(project.root))),
  ];
  if (options.dryRun) return report.finish({ changed: makeChanges(around, changes, report, true) });

  const { copy: earlier } = readInstall(project) ?? {}, { copy } = runtime;
  const { entry } = choice, { entryImports } = options;
  const moved = options.hosts.flatMap(({ wiring }) => movedSettingsPath(wiring) ?? []);
  const movedSettings = [...new Set([...readInstall(project)?.movedSettings ?? [], ...moved])];
  recordInstall(project, files, { approveTask: task?.words, entry, entryImports, copy, movedSettings, subfolders });
  writeLauncher(project, runtime);
  const isScripted = [...plans, ...beneath].some(({ launch }) =>
    launch.origin === "tracked" || launch.origin === "shared"
  );
  if (isScripted || lstat(project.store.path("hook"))) writeHookScripts(project, runtime, entry);
  if (copy && copy !== earlier) {
    const change = earlier ? `, in place of ${basename(earlier)}` : "";
    report.add("good", "copy", `The hook runs its own copy of gatekit, ${copy}${change}.`);
  }
  await writeSchema(project);
  writeFormatterSettings(project);
  const changed = makeChanges(around, changes, report);
  await adoptPolicy(project, report, isPersonal);
  for (const notice of misnamedPolicies(project)) report.add("note", "policy", notice);
  const checks = Object.keys(proposed?.checks ?? {}).join(", ");
  if (checks && options.requireChecks) report.add("good", "policy", `Stopping or pushing now needs: ${checks}.`);
  else if (checks) {
    report.add(
      "note",
      "policy",
      `Proposed checks: ${checks}. Nothing is required until you uncomment "require" in the policy.`,
    );
  } else if (options.requireChecks) {
    const why = proposed ? "no check was found to propose" : "there is a policy already";
    report.add("note", "policy", `--require changed nothing, as ${why}. Set "checks" and "require" in ${POLICY_FILE}.`);
  }
  if (options.gitHooks) {
    for (const line of await report.attempt("bad", "git", () => installGitHooks(project)) ?? []) {
      report.add("good", "git", line);
    }
  }

  for (const { host, wired, launch } of plans) {
    const { ok, text } = await probe(project, host, [wired]);
    report.add(ok ? "good" : "bad", host.id, `${host.name}: ${text}`);
    await reportSilencers(around, host, report);
    const { trust, gap } = host.wiring;
    if (trust) report.add("note", host.id, `${host.name}: ${trust}`);
    if (gap && !isPersonal) report.add("note", host.id, `${host.name}: ${gap} \`init --user\` covers that.`);
    if (missesSubfolders(host, choice)) report.add("note", host.id, `${host.name}: ${SUBFOLDER_GAP}`);
    else if (launch.origin === "shared" && host.wiring.localFromMainTree) {
      const text = "Started in a subdirectory, it loads no committed hooks. `init --user` covers that.";
      report.add("note", host.id, `${host.name}: ${text}`);
    }
  }
  if (choice.origin === "shared") {
    const source = `${plans.some(({ launch }) => launch.npm) ? "npm" : "jsr"}:@gatekit/gatekit`;
    report.add("note", "shared", `Commit the settings. A teammate who has not run init gets the hook from ${source}.`);
  }
  // A policy with an error has been reported above.
  if (!isPersonal && report.ok) await report.attempt("note", "rules", () => mentionRuleFiles(project, report));
  return report.finish({ hosts: plans.map(({ host }) => host.id), changed });
}

/** The subfolders that have wiring of their own, and this one if a host needs that. */
function subfoldersOf(project: Project, { hosts, choice, folder }: InitOptions): string[] {
  const isNew = folder !== "." && hosts.some((host) => missesSubfolders(host, choice));
  return [...new Set([...readInstall(project)?.subfolders ?? [], ...isNew ? [folder] : []])]
    .filter((name) => lstat(`${project.root}/${name}`));
}

/** Sets up what committed wiring starts, as that wiring does by itself on a machine that has no gatekit. */
export async function installHookOnly(project: Project, options: InitOptions, report: Report): Promise<boolean> {
  const runtime = await prepared(options.runtime, report), { choice: { entry }, entryImports } = options;
  recordInstall(project, [], { ...readInstall(project), entry, entryImports, copy: runtime.copy });
  writeLauncher(project, runtime);
  writeHookScripts(project, runtime, entry);
  report.add("good", "files", "Committed wiring now starts this machine's gatekit.");
  return report.finish({ changed: [] });
}
