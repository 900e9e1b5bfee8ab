import { explain, GatekitError } from "../base/errors.ts";
import { relativeTo } from "../base/path.ts";
import type { Host } from "../hosts/host.ts";
import { ownEntries } from "../hosts/own_entries.ts";
import { HOST_IDS, loadHost } from "../hosts/registry.ts";
import { type Install, readInstall, writeInstall } from "../ledger/install.ts";
import { type CliCall, type Command, JSON_FLAG } from "./command.ts";
import { adoptPolicy, planStarterPolicy, writeSchema } from "./first_policy.ts";
import { Report } from "./report_lines.ts";
import { printJson } from "./terminal.ts";
import { planApproveTask, writeLauncher } from "./wiring/approve_task.ts";
import { makeChanges } from "./wiring/changes.ts";
import { localCommand, prepareRuntime, sharedCommand } from "./wiring/hook_command.ts";
import { entriesFor } from "./wiring/host_settings.ts";
import type { JsonFile } from "./wiring/json_file.ts";
import { planExclusions, planWiring, type WiringChoice } from "./wiring/plan.ts";
import { probe } from "./wiring/probe.ts";

export const command: Command = {
  details: "It merges into the host's settings, keeps everything else in them, and proves that the hook runs.",
  flags: {
    host: { value: "ID", repeats: true, choices: HOST_IDS, description: "The host to wire." },
    shared: { description: "Write portable wiring into the committed settings, for the whole team." },
    strict: { description: "Block a call when the hook cannot start or times out." },
    "no-strict": { description: "Take that back." },
    print: { description: "Change nothing, and print a hooks.json to paste by hand." },
    "dry-run": { description: "Change nothing, and show what would change." },
    ...JSON_FLAG,
  },
  examples: [
    ["init", "guard this project on this machine"],
    ["init --strict", "and fail closed"],
    ["init --shared", "guard it for everyone who clones it"],
  ],
  async run(call) {
    const hosts = await Promise.all((call.has("host") ? [...new Set(call.values("host"))] : ["claude"]).map(loadHost));
    const strict = call.has("strict") || (call.has("no-strict") ? false : undefined);
    const choice = { runtime: await prepareRuntime(), shared: call.has("shared"), strict };
    if (!call.has("print")) return await install(call, hosts, choice);
    const [host] = hosts;
    const commandFor = (event: string) =>
      choice.shared ? sharedCommand(host, event) : localCommand(host, event, choice.runtime);
    const entries = Object.entries(entriesFor(host, commandFor, strict ?? false));
    printJson({ hooks: Object.fromEntries(entries.map(([event, item]) => [event, [item]])) });
    return true;
  },
};

async function install(call: CliCall, hosts: Host[], choice: WiringChoice): Promise<boolean> {
  const { project } = call;
  const report = new Report(call.has("json"));
  /** One file that cannot be read does not hold up the others. */
  function attempt<T>(level: "bad" | "note", subject: string, plan: () => T): T | undefined {
    try {
      return plan();
    } catch (error) {
      if (!(error instanceof GatekitError)) throw error;
      report.add(level, subject, explain(error));
    }
  }

  const record: Install = readInstall(project) ?? { created: {} };
  const plans = hosts.flatMap((host) =>
    attempt("bad", host.id, () => ({ host, ...planWiring(project, host, choice) })) ?? []
  );
  if (!plans.length) return report.finish({ changed: [] });
  const task = attempt("note", "task", () => planApproveTask(project));
  const files: JsonFile[] = [...plans.flatMap((plan) => plan.files), ...task ? [task.file] : []];
  const local = plans.filter(({ host, wired }) => !choice.shared && wired.path.endsWith(host.wiring.files.local));
  const changes = [
    ...planExclusions(project, local.map(({ wired }) => wired.path)),
    ...await planStarterPolicy(project),
    ...files.flatMap((file) => file.change()),
  ];
  if (call.has("dry-run")) return report.finish({ changed: makeChanges(project, changes, report, true) });

  const updated = { ...record, approveTask: task?.words, created: { ...record.created } };
  for (const { path, created } of files.filter((file) => file.created.length)) {
    const name = relativeTo(project.root, path);
    updated.created[name] = [
      ...new Map([...record.created[name] ?? [], ...created].map((key) => [`${key}`, key])).values(),
    ];
  }
  if (JSON.stringify(updated) !== JSON.stringify(readInstall(project))) writeInstall(project, updated);
  writeLauncher(project);
  await writeSchema(project);
  const changed = makeChanges(project, changes, report);
  await adoptPolicy(project, report);
  for (const { host, wired } of plans) {
    const { ok, text } = await probe(project, host, ownEntries(wired.get()));
    report.add(ok ? "good" : "bad", host.id, `${host.name}: ${text}`);
  }
  return report.finish({ changed });
}
