import { explain, GatekitError } from "../../base/errors.ts";
import { lstat } from "../../base/files.ts";
import { resolvePath } from "../../base/path.ts";
import { pinTasks } from "../../contract/pins.ts";
import type { ProposedChecks } from "../../contract/propose.ts";
import { mirrorRecords } from "../../contract/record.ts";
import { cliCommand } from "../../ledger/launcher.ts";
import type { Project } from "../../ledger/project.ts";
import { compilePolicy } from "../../policy/compile.ts";
import { POLICY_FILE } from "../../ledger/project.ts";
import { putInForce, recordApproval } from "../../policy/record.ts";
import { policyJsonSchema } from "../../policy/schema.ts";
import { projectGates, projectPolicy } from "../policy.ts";
import { inlineJson } from "../report/formatted_json.ts";
import type { Report } from "../report/lines.ts";
import { writeIfChanged } from "../wiring/changes.ts";
import { formatterComments } from "../wiring/formatters.ts";
import type { UserFileEdit } from "../wiring/user_file.ts";

const SCHEMA_FILE = "schema.json";

/** Whether a project has no policy file and never had one approved. */
export async function needsStarterPolicy(project: Project): Promise<boolean> {
  return !lstat(resolvePath(project.root, POLICY_FILE)) && !(await projectPolicy(project)).approved;
}

/** A policy file to start from. Its checks bind the agent only if the person asked for that. */
export function starterPolicy(root: string, { checks, require }: ProposedChecks, isRequired: boolean): UserFileEdit {
  const entries = Object.entries(checks).map(([name, check]) => `    ${JSON.stringify(name)}: ${inlineJson(check)}`);
  const requirement = `"require": ${inlineJson(require)},`;
  const requiring = isRequired
    ? [`  ${requirement}`]
    : ["  // To make stopping and pushing depend on them, uncomment this:", `  // ${requirement}`];
  const lines = [
    "// gatekit's policy. An edit takes effect once a person approves it.",
    ...formatterComments(root),
    "{",
    `  "$schema": "./.gatekit/${SCHEMA_FILE}",`,
    `  "version": 1,`,
    "  // The safety gates are on by default. `gatekit gates` lists them all.",
    `  "gates": {},`,
    ...entries.length ? [`  "checks": {`, entries.join(",\n"), "  },", ...requiring] : [],
    `  "rules": []`,
    "}",
  ];
  return { path: resolvePath(root, POLICY_FILE), after: `${lines.join("\n")}\n` };
}

/** Leaves the JSON Schema where the policy file points editors. */
export async function writeSchema(project: Project): Promise<void> {
  const text = `${JSON.stringify(policyJsonSchema(await projectGates(project)), null, 2)}\n`;
  writeIfChanged(project.store, SCHEMA_FILE, text);
}

/** The first `init` adopts the policy that it finds. A later one approves nothing. */
export async function adoptPolicy(project: Project, report: Report, isPersonal: boolean): Promise<void> {
  const inForce = await projectPolicy(project);
  if (inForce.approved) {
    if (inForce.save) await project.store.locked(inForce.save);
    for (const notice of inForce.notices) report.add(inForce.file === "broken" ? "bad" : "note", "policy", notice);
    return;
  }
  try {
    const compiled = await compilePolicy(project.root, await projectGates(project));
    const adopted = await project.store.locked(async () => {
      for (const note of await pinTasks(project, compiled.policy)) report.add("note", "policy", note);
      mirrorRecords(project);
      return putInForce(project, compiled);
    });
    recordApproval(project, adopted);
    const approve = isPersonal ? cliCommand(project, ["approve", "--user"], "") : cliCommand(project, ["approve"]);
    report.add(
      "good",
      "policy",
      `${isPersonal ? `${project.root}/` : ""}${POLICY_FILE} is in force. After an edit, run \`${approve}\`.`,
    );
  } catch (error) {
    if (!(error instanceof GatekitError)) throw error;
    report.add("bad", "policy", `${explain(error)} Until then the defaults are in force.`);
  }
}
