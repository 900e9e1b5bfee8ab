import { relativeTo } from "../../base/path.ts";
import { ownEntries } from "../../hosts/own_entries.ts";
import { HOST_IDS, loadHosts } from "../../hosts/registry.ts";
import { worktreesWith } from "../../journal/worktrees.ts";
import { readInstall, writeInstall } from "../../ledger/install.ts";
import { type Command, JSON_FLAG } from "../command.ts";
import { removeGitHooks } from "../wiring/git_hooks.ts";
import { requirePersonal } from "../policy.ts";
import { Report } from "../report/lines.ts";
import { planTaskRemoval } from "../wiring/approve_task.ts";
import { makeChanges } from "../wiring/changes.ts";
import { unwire } from "../wiring/host_settings.ts";
import { JsonFile } from "../wiring/json_file.ts";
import { mentionsGatekit, settingsPaths, userSettingsPath } from "../wiring/settings_files.ts";

export const command: Command = {
  details: "It removes gatekit's own entries and nothing else. The policy, the ledger and the saved files stay.",
  flags: {
    host: { value: "ID", repeats: true, choices: HOST_IDS, description: "Only this host." },
    user: { description: "Undo `init --user`, not this project's wiring." },
    "dry-run": { description: "Change nothing, and show what would change." },
    ...JSON_FLAG,
  },
  examples: [["uninstall", "unwire every host in this project"], ["uninstall --host codex", "unwire one"]],
  async run({ project: around, has, values }) {
    const project = has("user") ? requirePersonal(around) : around;
    const report = new Report(has("json"));
    const record = readInstall(project);
    const createdIn = (file: JsonFile) => record?.created[relativeTo(project.root, file.path)];
    const files: JsonFile[] = [];
    let mayStayWired = false;
    for (const host of await loadHosts()) {
      const isChosen = !has("host") || values("host").includes(host.partOf ?? host.id);
      const paths = has("user") ? [userSettingsPath(project, host)!] : settingsPaths(project.root, host);
      for (const path of new Set(paths)) {
        const open = () => mentionsGatekit(path) && new JsonFile(path);
        const file = await report.attempt(isChosen ? "bad" : "note", host.id, open);
        if (file === undefined) mayStayWired = true;
        if (!file) continue;
        if (isChosen) unwire(file, host, createdIn(file));
        files.push(file);
      }
    }
    const isLast = !mayStayWired && files.every((file) => !ownEntries(file.get()).length);
    const task = isLast &&
      await report.attempt("note", "task", () => planTaskRemoval(project, (file) => createdIn(file) ?? []));
    if (task) files.push(task);
    const changed = makeChanges(around, files.flatMap((file) => file.change()), report, has("dry-run"));
    if (!has("host") && !has("dry-run")) {
      for (const line of await report.attempt("bad", "git", () => removeGitHooks(project)) ?? []) {
        report.add("good", "git", line);
      }
    }
    if (record && isLast && !has("dry-run")) {
      writeInstall(project, { created: {} });
      report.add(
        "note",
        "state",
        "gatekit.jsonc and .gatekit/, with the ledger and the files saved for undo, are kept.",
      );
    }
    const hosts = (await loadHosts()).filter(({ id, partOf }) => !has("host") || values("host").includes(partOf ?? id));
    for (const { root } of has("user") ? [] : worktreesWith(project, ".").slice(1)) {
      if (!hosts.some((host) => settingsPaths(root, host).some(mentionsGatekit))) continue;
      report.add("note", "worktree", `${root} has wiring of its own. Run \`uninstall\` there too.`);
    }
    return report.finish({ changed });
  },
};
