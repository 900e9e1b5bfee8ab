import { ifPresent } from "../../base/files.ts";
import { relativeTo } from "../../base/path.ts";
import { ownEntries } from "../../hosts/own_entries.ts";
import { HOST_IDS, loadHosts } from "../../hosts/registry.ts";
import { worktreesWith } from "../../journal/worktrees.ts";
import { type Install, readInstall, writeInstall } from "../../ledger/install.ts";
import type { Project } from "../../ledger/project.ts";
import { type CliCall, type Command, JSON_FLAG } from "../command.ts";
import { removeGitHooks } from "../wiring/git_hooks.ts";
import { requirePersonal } from "../policy.ts";
import { Report } from "../report/lines.ts";
import { planTaskRemoval } from "../wiring/approve_task.ts";
import { makeChanges } from "../wiring/changes.ts";
import { planInclusions } from "../wiring/exclusions.ts";
import { unwire } from "../wiring/host_settings.ts";
import { JsonFile } from "../wiring/json_file.ts";
import { mentionsGatekit, settingsPaths, userSettingsPaths } from "../wiring/settings_files.ts";
import { removeStatusLine } from "../wiring/status_line.ts";
import { removeEmptyFolders, type UserFileEdit } from "../wiring/user_file.ts";

/** What comes out of one working tree, or of the user's own settings. */
interface Removal {
  tree: Project;
  record?: Install;
  /** The folders that may have wiring. */
  folders: string[];
  changes: UserFileEdit[];
  /** The names of the chosen hosts' settings files, and of those that may still hold an entry. */
  chosen: string[];
  stillWired: string[];
}

export const command: Command = {
  details: [
    "It removes gatekit's own entries and nothing else, in every worktree of the repository. The policy, the ledger",
    "and the saved files stay.",
  ].join("\n"),
  flags: {
    host: { value: "ID", repeats: true, choices: HOST_IDS, description: "Only this host." },
    user: { description: "Undo `init --user`, not this project's wiring." },
    "dry-run": { description: "Change nothing, and show what would change." },
    ...JSON_FLAG,
  },
  examples: [["uninstall", "unwire every host in this project"], ["uninstall --host codex", "unwire one"]],
  async run(call) {
    const { project, has } = call, report = new Report(has("json"));
    const removals: Removal[] = [];
    for (const tree of has("user") ? [requirePersonal(project)] : worktreesWith(project, ".")) {
      await report.attempt("bad", "worktree", async () => removals.push(await planRemoval(tree, call, report)));
    }
    const inclusions = has("user") ? [] : await report.attempt("bad", "git", () => inclusionsAfter(project, removals));
    const changes = [...removals.flatMap(({ changes }) => changes), ...inclusions ?? []];
    const changed = makeChanges(project, changes, report, has("dry-run"));
    if (has("dry-run")) return report.finish({ changed });

    const kept = [project.home, ...removals.flatMap(({ folders }) => folders)];
    for (const { path, after } of changes) if (after === undefined) removeEmptyFolders(path, kept);
    for (const { tree } of has("host") ? [] : removals) {
      for (const line of await report.attempt("bad", "git", () => removeGitHooks(tree)) ?? []) {
        report.add("good", "git", line);
      }
    }
    const done = removals.filter(({ record, stillWired }) => record && !stillWired.length);
    for (const { tree } of done) {
      for (const name of ["hook", "hook.ps1"]) ifPresent(() => Deno.removeSync(tree.store.path(name)));
      writeInstall(tree, { created: {} });
    }
    if (done.length) {
      const text = "gatekit.jsonc and .gatekit/, with the ledger and the files saved for undo, are kept.";
      report.add("note", "state", text);
    }
    return report.finish({ changed });
  },
};

async function planRemoval(tree: Project, { has, values }: CliCall, report: Report): Promise<Removal> {
  const record = readInstall(tree), nameOf = (path: string) => relativeTo(tree.root, path);
  const createdIn = (file: JsonFile) => record?.created[nameOf(file.path)];
  const folders = [tree.root, ...record?.subfolders?.map((name) => `${tree.root}/${name}`) ?? []];
  const files: JsonFile[] = [], chosen: string[] = [], stillWired: string[] = [];
  for (const host of await loadHosts()) {
    const isChosen = !has("host") || values("host").includes(host.partOf ?? host.id);
    const paths = has("user") ? userSettingsPaths(tree, host) : folders.flatMap((dir) => settingsPaths(dir, host));
    for (const path of new Set(paths)) {
      const open = () => mentionsGatekit(path) && new JsonFile(path);
      const file = await report.attempt(isChosen ? "bad" : "note", host.id, open);
      if (isChosen) chosen.push(nameOf(path));
      if (file && isChosen) removeStatusLine(file, host);
      if (file && isChosen) unwire(file, host, createdIn(file));
      if (file) files.push(file);
      if (file === undefined || (file && ownEntries(file.get()).length)) stillWired.push(nameOf(path));
    }
  }
  const task = !stillWired.length &&
    await report.attempt("note", "task", () => planTaskRemoval(tree, (file) => createdIn(file) ?? []));
  if (task) files.push(task);
  return { tree, record, folders, changes: files.flatMap((file) => file.change()), chosen, stillWired };
}

/** A line stays for as long as any worktree has wiring under that name. */
function inclusionsAfter(project: Project, removals: Removal[]): UserFileEdit[] {
  const stillWired = removals.flatMap(({ stillWired }) => stillWired);
  const names = removals.flatMap(({ chosen }) => chosen).filter((name) => !stillWired.includes(name));
  const unmarked = removals.flatMap(({ tree, record, changes }) =>
    changes.filter(({ after }) => after === undefined || !record?.copy).map(({ path }) => relativeTo(tree.root, path))
  );
  return planInclusions(project, names, unmarked);
}
