import { ago } from "../../base/duration.ts";
import { lstat, readText } from "../../base/files.ts";
import { relativeTo } from "../../base/path.ts";
import { Repo } from "../../git/repo.ts";
import { type Coverage, coverageOf } from "../../hosts/coverage.ts";
import type { Host } from "../../hosts/host.ts";
import { ownEntries, type OwnEntry } from "../../hosts/own_entries.ts";
import { cliCommand } from "../../ledger/launcher.ts";
import type { Project } from "../../ledger/project.ts";
import { readLedger } from "../../ledger/read.ts";
import type { Report } from "../report/lines.ts";
import { JsonFile } from "../wiring/json_file.ts";
import { loadedPaths, mentionsGatekit, userSettingsPath, whyIgnored } from "../wiring/settings_files.ts";
import { reportSilencers } from "../wiring/silenced.ts";
import { missesSubfolders, SUBFOLDER_GAP } from "../wiring/plan.ts";
import { probe } from "../wiring/probe.ts";
import { hasByteOrderMark } from "../wiring/user_file.ts";

/** What `doctor` found of a host that is wired. */
export interface HostHealth extends Coverage {
  id: string;
  /** When its hook last ran on a real event. */
  lastFired: string | null;
  unwiredWorktrees: string[];
}

/** Checks one host's wiring and runs it. Gives undefined for a host that is not wired. */
export async function examineHost(project: Project, host: Host, report: Report): Promise<HostHealth | undefined> {
  const say = (level: "good" | "bad" | "note", text: string) => report.add(level, host.id, `${host.name}: ${text}`);
  const open = (...paths: (string | undefined)[]) =>
    [...new Set(paths)].flatMap((path) => path && lstat(path) ? new JsonFile(path) : []);
  const paths = [...loadedPaths(project, project.root, host), userSettingsPath(project, host)];
  const hasPlugin = host.wiring.pluginVariable !== undefined &&
    paths.some((path) => /"gatekit@[^"]*": *true/.test(path && readText(path) || ""));
  if (!hasPlugin && !paths.some(mentionsGatekit)) return undefined;
  const [own, personal] = [open(paths[0], paths[1]), open(paths[2])];
  const entriesIn = (...files: JsonFile[]) => files.flatMap((file) => ownEntries(file.get()));
  const nameOf = (file: JsonFile) => relativeTo(project.root, file.path);
  if (!entriesIn(...own, ...personal).length && !hasPlugin) return undefined;

  for (const [files, flags] of [[own, []], [personal, ["--user"]]] as const) {
    const entries = entriesIn(...files);
    if (!entries.length) continue;
    const init = `Run \`${cliCommand(project, ["init", "--host", host.partOf ?? host.id, ...flags])}\`.`;
    const added = host.wiring.addedLater?.filter((event) => !entries.some((entry) => entry.event === event));
    if (added?.length) say("note", `This wiring is from before gatekit judged ${added.join(" and ")}. ${init}`);
    for (const fault of wiringFaults(host, entries)) say("bad", `${fault} ${init}`);
    for (const file of files.filter((file) => entriesIn(file).length && hasByteOrderMark(file.path))) {
      say("bad", `${nameOf(file)} is UTF-16 or has a byte-order mark, so the host may not read it. ${init}`);
    }
    const { ok, text } = await probe(project, host, files);
    say(ok ? "good" : "bad", ok ? text : `${text}\n${init}`);
  }
  if (hasPlugin) say("note", `The gatekit plugin is switched on. Only ${host.name} can start its hook.`);
  for (const file of [...own, ...personal]) {
    const fault = entriesIn(file).length && whyIgnored(host, file.path);
    if (fault) say("bad", `The hook in ${nameOf(file)} never runs: ${fault}.`);
  }
  await reportSilencers(project, host, report);

  const coverage = coverageOf(host);
  const lists = { Enforced: coverage.enforced, "Advice only": coverage.advice, Unavailable: coverage.unavailable };
  const holds = Object.entries(lists).map(([name, list]) => `${name}: ${list.join("; ") || "nothing"}.`);
  say("good", ["What gatekit can do on this host.", ...holds].join("\n"));
  const lastFired = readLedger(project.store, { newestFirst: true }).find((entry) => entry.host === host.id)?.time;
  if (lastFired) {
    say("good", `Its hook last fired ${ago(Date.parse(lastFired))}.`);
  } else say("note", `Its hook has not fired here yet. ${host.wiring.trust ?? ""}`.trim());

  const isEverywhere = entriesIn(...personal).length > 0 || hasPlugin;
  if (host.wiring.gap && !isEverywhere) say("note", `${host.wiring.gap} \`init --user\` covers that.`);
  const here = { windows: Deno.build.os === "windows", origin: "local" } as const;
  if (missesSubfolders(host, here) && !isEverywhere) say("note", SUBFOLDER_GAP);
  const unwiredWorktrees = isEverywhere ? [] : worktreesWithout(project, host);
  for (const root of unwiredWorktrees) say("note", `The worktree ${root} is not wired. Run init there.`);
  return { id: host.id, ...coverage, lastFired: lastFired ?? null, unwiredWorktrees };
}

function wiringFaults(host: Host, entries: OwnEntry[]): string[] {
  const on = (event: string) => entries.filter((entry) => entry.event === event);
  const isNarrowed = ({ item, handler }: OwnEntry) =>
    handler.if || ![undefined, "", "*", ".*"].includes(item.matcher as string);
  const faults: [string[], string][] = [
    [
      host.wiring.events.filter((event) => !on(event).length && !host.wiring.addedLater?.includes(event)),
      "No hook is wired for",
    ],
    [host.wiring.events.filter((event) => on(event).length > 1), "The hook is wired more than once for"],
    [host.wiring.events.filter((event) => on(event).some(isNarrowed)), "A matcher hides some calls from the hook on"],
    [on("WorktreeCreate").map(() => "WorktreeCreate"), "Worktrees break, because the hook is wired for"],
  ];
  return faults.filter(([events]) => events.length).map(([events, fault]) => `${fault} ${events.join(", ")}.`);
}

function worktreesWithout(project: Project, host: Host): string[] {
  const { git, root: here } = project;
  const isWired = (root: string) =>
    loadedPaths(project, root, host).map(readText).some((text = "") =>
      text.includes("--allow-write=.gatekit") || (text.includes(".gatekit/hook") && lstat(`${root}/.gatekit/hook`))
    );
  return (git ? new Repo(git).worktrees() : []).map(({ root }) => root)
    .filter((root) => root !== here && lstat(root) && !isWired(root));
}
