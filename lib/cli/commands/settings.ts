import { GatekitError } from "../../base/errors.ts";
import type { SettingDifference } from "../../hosts/host.ts";
import { defaultHost as host } from "../../hosts/registry.ts";
import { cliCommand } from "../../ledger/launcher.ts";
import { type Command, JSON_FLAG, UsageError } from "../command.ts";
import { projectPolicy } from "../policy.ts";
import { Report } from "../report/lines.ts";
import { makeChanges } from "../wiring/changes.ts";
import { JsonFile } from "../wiring/json_file.ts";
import type { UserFileEdit } from "../wiring/user_file.ts";

export const command: Command = {
  details: `It compares ${host.name}'s settings with the options of the gate "host-settings". ` +
    `Applying them changes ${host.wiring.files.local}, and removes no permission entry.`,
  flags: {
    apply: { description: "Make the settings what the approved policy says." },
    "dry-run": { description: "With --apply: change nothing, and show what would change." },
    ...JSON_FLAG,
  },
  examples: [["settings", "show what differs"], ["settings --apply", "take over the policy's settings"]],
  async run(call) {
    const { project, cwd } = call;
    if (call.has("dry-run") && !call.has("apply")) throw new UsageError("--dry-run needs --apply.", "Give both.");
    const { policy, approved, file } = await projectPolicy(project);
    const approve = `\`${cliCommand(project, ["approve"], cwd)}\``;
    const wanted = policy.gates["host-settings"]?.options ?? {};
    const found = (await host.settings!())(project, wanted);
    const report = new Report(call.has("json"));
    if (file !== "current") report.add("note", "policy", `The edit of gatekit.jsonc does not count before ${approve}.`);

    let changed: string[] = [];
    if (!Object.keys(wanted).length) {
      report.add("note", "policy", 'The policy names no settings. Give them as options of the gate "host-settings".');
    } else if (!found.length) report.add("good", host.id, "The settings are as the policy says.");
    else if (!call.has("apply")) {
      for (const { text } of found) report.add("bad", host.id, `In ${host.name}'s settings, ${text}.`);
      report.add("note", host.id, `\`${cliCommand(project, ["settings", "--apply"], cwd)}\` applies the policy's.`);
    } else {
      if (!approved) throw new GatekitError("No person has approved this policy.", `Run ${approve} first.`);
      const changes = planChanges(`${project.root}/${host.wiring.files.local}`, found);
      changed = makeChanges(project, changes, report, call.has("dry-run"));
    }
    return report.finish({ differences: found, changed });
  },
};

function planChanges(settings: string, found: SettingDifference[]): UserFileEdit[] {
  const file = new JsonFile(settings);
  for (const { path, wanted } of found) {
    if (Array.isArray(wanted)) wanted.forEach((entry) => file.append(path, entry));
    else file.set(path, wanted);
  }
  return file.change();
}
