import { formatDuration } from "../../base/duration.ts";
import { counted } from "../../base/words.ts";
import { loadHosts } from "../../hosts/registry.ts";
import type { Project } from "../../ledger/project.ts";
import { readGrants } from "../../policy/grants.ts";
import { settingOf } from "../../policy/modes.ts";
import { type Command, JSON_FLAG } from "../command.ts";
import { requireOwnState } from "../ownership.ts";
import { examineCopies } from "./doctor_copy.ts";
import { examineHost, type HostHealth } from "./doctor_host.ts";
import { shortCommand } from "../wiring/on_path.ts";
import { misnamedPolicies, projectGates, projectPolicy } from "../policy.ts";
import { Report } from "../report/lines.ts";
import { requireUsableState } from "../state.ts";
import { gitHooksState } from "../wiring/git_hooks.ts";

export const command: Command = {
  flags: JSON_FLAG,
  examples: [["doctor", "check the wiring, the policy and the state"]],
  readOnly: true,
  takesAnyState: true,
  async run({ project, has }) {
    const report = new Report(has("json"));
    await report.attempt("bad", "state", () => (requireOwnState(project), requireUsableState(project)));
    if (!report.ok) return report.finish({ hosts: [] });
    await report.attempt("bad", "policy", () => examinePolicy(project, report));
    await report.attempt("bad", "copy", () => examineCopies(project, report));
    const known = await loadHosts(), hosts: HostHealth[] = [];
    let unwired = 0;
    for (const host of known) {
      await report.attempt("bad", host.id, async () => {
        const found = await examineHost(project, host, report);
        if (found) hosts.push(found);
        else unwired++;
      });
    }
    // A host whose settings cannot be read may well be wired.
    if (unwired === known.length) {
      report.add("bad", "wiring", `No host is wired in ${project.root}. Run \`${shortCommand(project, ["init"])}\`.`);
    }
    const git = await report.attempt("bad", "git", () => gitHooksState(project));
    for (const line of git?.lines ?? []) report.add(git!.ok ? "good" : "bad", "git", line);
    for (const problem of new Set(project.store.problems.splice(0))) report.add("bad", "state", problem);
    return report.finish({ hosts });
  },
};

async function examinePolicy(project: Project, report: Report): Promise<void> {
  const inForce = await projectPolicy(project), { policy, file, notices } = inForce;
  for (const notice of misnamedPolicies(project)) report.add("note", "policy", notice);
  for (const notice of notices) report.add(file === "broken" ? "bad" : "note", "policy", notice);
  const gates = await projectGates(project);
  const on = gates.filter((gate) => settingOf(gate, inForce).mode !== "off");
  const rules = counted(policy.rules.length, "rule"), checks = counted(Object.keys(policy.checks).length, "check");
  report.add("good", "policy", `The policy in force has ${counted(on.length, "gate")} on, ${rules} and ${checks}.`);
  const switchedOff = gates.filter((gate) => gate.mode !== "off" && !on.includes(gate)).map(({ id }) => id);
  if (switchedOff.length) report.add("note", "policy", `The policy switches off: ${switchedOff.join(", ")}.`);
  for (const [id, { until }] of Object.entries(readGrants(project.store).pauses)) {
    report.add("note", "policy", `${id} is paused for another ${formatDuration(until - Date.now())}.`);
  }
}
