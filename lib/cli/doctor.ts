import { formatDuration } from "../base/duration.ts";
import { explain, GatekitError } from "../base/errors.ts";
import { lstat } from "../base/files.ts";
import { relativeTo, resolvePath } from "../base/path.ts";
import { offSwitches } from "../guard/settings_change.ts";
import type { Host } from "../hosts/host.ts";
import { ownEntries, type OwnEntry } from "../hosts/own_entries.ts";
import { loadHosts } from "../hosts/registry.ts";
import { cliCommand } from "../ledger/launcher.ts";
import type { Project } from "../ledger/project.ts";
import { readLedger } from "../ledger/read.ts";
import { readGrants } from "../policy/grants.ts";
import { type Command, JSON_FLAG } from "./command.ts";
import { projectGates, projectPolicy } from "./policy.ts";
import { Report } from "./report_lines.ts";
import { JsonFile } from "./wiring/json_file.ts";
import { existingSettings } from "./wiring/plan.ts";
import { probe } from "./wiring/probe.ts";

export const command: Command = {
  flags: JSON_FLAG,
  examples: [["doctor", "check the wiring, the policy and the state"]],
  readOnly: true,
  async run({ project, has }) {
    const report = new Report(has("json"));
    const init = `Run \`${cliCommand(project, ["init"])}\`.`;
    async function examine<T>(subject: string, look: () => Promise<T>): Promise<T | undefined> {
      try {
        return await look();
      } catch (error) {
        if (!(error instanceof GatekitError)) throw error;
        report.add("bad", subject, explain(error));
      }
    }

    await examine("policy", () => examinePolicy(project, report));
    const wired: string[] = [];
    for (const host of await loadHosts()) {
      if (await examine(host.id, () => examineHost(project, host, report, init))) wired.push(host.id);
    }
    if (!wired.length) report.add("bad", "wiring", `No host is wired in ${project.root}. ${init}`);
    for (const problem of new Set(project.store.problems.splice(0))) report.add("bad", "state", problem);
    return report.finish({ hosts: wired });
  },
};

async function examinePolicy(project: Project, report: Report): Promise<void> {
  const { policy, file, notices, approved } = await projectPolicy(project);
  for (const notice of notices) {
    report.add(file === "pending" ? "note" : approved || file === "broken" ? "bad" : "note", "policy", notice);
  }
  const gates = await projectGates(project);
  const on = gates.filter(({ id, mode }) => (policy.gates[id]?.mode ?? mode) !== "off");
  report.add(
    "good",
    "policy",
    `In force: ${on.length} gates, ${policy.rules.length} rules, ${Object.keys(policy.checks).length} checks.`,
  );
  const switchedOff = gates.filter((gate) => gate.mode !== "off" && !on.includes(gate)).map(({ id }) => id);
  if (switchedOff.length) report.add("note", "policy", `The policy switches off: ${switchedOff.join(", ")}.`);
  for (const [id, { until }] of Object.entries(readGrants(project.store).pauses)) {
    report.add("note", "policy", `${id} is paused for another ${formatDuration(until - Date.now())}.`);
  }
}

/** Gives whether the host is wired at all. */
async function examineHost(project: Project, host: Host, report: Report, init: string): Promise<boolean> {
  const say = (level: "good" | "bad" | "note", text: string) => report.add(level, host.id, `${host.name}: ${text}`);
  const personal = project.home && resolvePath(project.home, host.wiring.files.user);
  const paths = new Set([...existingSettings(project, host), ...personal && lstat(personal) ? [personal] : []]);
  const files = [...paths].map((path) => new JsonFile(path));
  const entries = files.flatMap((file) => ownEntries(file.get()));
  if (!entries.length) return false;

  for (const fault of wiringFaults(host, entries)) say("bad", `${fault} ${init}`);
  for (const file of files) {
    for (const key of offSwitches(file.get())) {
      say("bad", `"${key}" in ${relativeTo(project.root, file.path)} switches the hook off. Remove it.`);
    }
  }
  const { ok, text } = await probe(project, host, entries);
  say(ok ? "good" : "bad", ok ? text : `${text}\n${init}`);
  const last = readLedger(project.store, { newestFirst: true }).find((entry) => entry.host === host.id);
  say(
    last ? "good" : "note",
    last
      ? `Its hook last fired ${formatDuration(Date.now() - Date.parse(last.time))} ago.`
      : "Its hook has not fired yet.",
  );
  return true;
}

function wiringFaults(host: Host, entries: OwnEntry[]): string[] {
  const on = (event: string) => entries.filter(({ path }) => path.at(-2) === event);
  const isNarrowed = ({ item, handler }: OwnEntry) =>
    handler.if || ![undefined, "", "*", ".*"].includes(item.matcher as string);
  const faults: [string[], string][] = [
    [host.wiring.events.filter((event) => !on(event).length), "No hook is wired for"],
    [host.wiring.events.filter((event) => on(event).length > 1), "The hook is wired more than once for"],
    [host.wiring.events.filter((event) => on(event).some(isNarrowed)), "A matcher hides some calls from the hook on"],
    [on("WorktreeCreate").map(() => "WorktreeCreate"), "Worktrees break, because the hook is wired for"],
  ];
  return faults.filter(([events]) => events.length).map(([events, fault]) => `${fault} ${events.join(", ")}.`);
}
