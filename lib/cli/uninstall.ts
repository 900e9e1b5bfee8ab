import { explain, GatekitError } from "../base/errors.ts";
import { relativeTo } from "../base/path.ts";
import { ownEntries } from "../hosts/own_entries.ts";
import { HOST_IDS, loadHosts } from "../hosts/registry.ts";
import { readInstall, writeInstall } from "../ledger/install.ts";
import { type Command, JSON_FLAG } from "./command.ts";
import { Report } from "./report_lines.ts";
import { planTaskRemoval } from "./wiring/approve_task.ts";
import { makeChanges } from "./wiring/changes.ts";
import { JsonFile } from "./wiring/json_file.ts";
import { existingSettings, unwire } from "./wiring/plan.ts";

export const command: Command = {
  details: "It removes gatekit's own entries and nothing else. The policy, the ledger and the saved files stay.",
  flags: {
    host: { value: "ID", repeats: true, choices: HOST_IDS, description: "Only this host." },
    "dry-run": { description: "Change nothing, and show what would change." },
    ...JSON_FLAG,
  },
  examples: [["uninstall", "unwire every host in this project"]],
  async run(call) {
    const { project } = call;
    const report = new Report(call.has("json"));
    const record = readInstall(project);
    const createdIn = (file: JsonFile) => record?.created[relativeTo(project.root, file.path)];
    const files: JsonFile[] = [];
    let anyLeft = false;
    function attempt(subject: string, plan: () => JsonFile | undefined): void {
      try {
        files.push(...[plan()].filter((file) => file !== undefined));
      } catch (error) {
        if (!(error instanceof GatekitError)) throw error;
        report.add(subject === "task" ? "note" : "bad", subject, explain(error));
      }
    }

    for (const host of await loadHosts()) {
      for (const path of existingSettings(project, host)) {
        attempt(host.id, () => {
          const file = new JsonFile(path);
          if (!call.has("host") || call.values("host").includes(host.id)) unwire(file, createdIn(file));
          anyLeft ||= ownEntries(file.get()).length > 0;
          return file;
        });
      }
    }
    if (!anyLeft) attempt("task", () => planTaskRemoval(project, (file) => createdIn(file) ?? []));
    const changed = makeChanges(project, files.flatMap((file) => file.change()), report, call.has("dry-run"));
    if (record && !anyLeft && !call.has("dry-run")) {
      writeInstall(project, { created: {} });
      report.add(
        "note",
        "state",
        "gatekit.jsonc and .gatekit/, with the ledger and the files saved for undo, are kept.",
      );
    }
    return report.finish({ changed });
  },
};
