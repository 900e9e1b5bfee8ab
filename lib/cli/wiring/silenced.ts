// Settings outside gatekit's wiring under which a host never starts the hook, however well it runs when tried.
import { parse as parseToml } from "smol-toml";
import { messageOf } from "../../base/errors.ts";
import { readSmallText, visibleIn } from "../../base/files.ts";
import { isRecord } from "../../base/json.ts";
import { parseJsonc } from "../../base/jsonc.ts";
import { dirname, relativeTo } from "../../base/path.ts";
import type { Host, Silencers } from "../../hosts/host.ts";
import { ownEntries } from "../../hosts/own_entries.ts";
import { loadHosts } from "../../hosts/registry.ts";
import { offSwitches, switchFiles } from "../../hosts/settings_change.ts";
import type { Project } from "../../ledger/project.ts";
import type { Report } from "../report/lines.ts";
import { loadedPaths, userSettingsPath } from "./settings_files.ts";

function filesOf(project: Project, host: Host, { system, layers }: Silencers): string[] {
  const user = userSettingsPath(project, host);
  const folders = { system: system[Deno.build.os] ?? system.linux, user: user && dirname(user), project: project.root };
  return layers.flatMap(([place, name]) => {
    const path = `${folders[place]}/${name}`;
    if (!folders[place]) return [];
    if (!name.endsWith(".d")) return path;
    const names = visibleIn(path).map(({ name }) => name);
    return names.filter((name) => /^[^.].*\.json$/.test(name)).sort().map((name) => `${path}/${name}`);
  });
}

/** Adds a line for each setting that keeps a host from running the hook. */
export async function reportSilencers(project: Project, host: Host, report: Report): Promise<void> {
  const beside = [...loadedPaths(project, project.root, host), userSettingsPath(project, host)];
  const settingsIn = (path: string) => parseJsonc(readSmallText(path) ?? "").value;
  const paths = new Set([...beside.filter((path) => path !== undefined), ...switchFiles([host], project)]);
  const isWired = [...paths].some((path) => ownEntries(settingsIn(path)).length);
  for (const path of paths) {
    for (const key of offSwitches(settingsIn(path), beside.includes(path) ? await loadHosts() : [host])) {
      // Wiring runs whether or not the plugin does.
      if (isWired && key.startsWith("gatekit")) continue;
      const text = `"${key}" in ${relativeTo(project.root, path)} switches the hook off. Remove it.`;
      report.add("bad", host.id, `${host.name}: ${text}`);
    }
  }
  reportLayers(project, host, report);
}

/** Of the files that have a key, the last decides. */
function reportLayers(project: Project, host: Host, report: Report): void {
  const known = host.wiring.silencers;
  if (!known) return;
  const files = filesOf(project, host, known).flatMap((path) => {
    const text = readSmallText(path), name = relativeTo(project.root, path);
    if (text === undefined) return [];
    try {
      return { name, settings: path.endsWith(".toml") ? parseToml(text) : parseJsonc(text).value };
    } catch (error) {
      const why = messageOf(error).split("\n")[0];
      report.add("note", host.id, `${host.name}: ${name} cannot be read, and may switch hooks off: ${why}`);
      return [];
    }
  });
  const isManaged = files.some(({ settings }) => ownEntries(settings).length);
  for (const [key, { silences, sparesManaged }] of Object.entries(known.keys)) {
    const valueIn = (settings: unknown) =>
      key.split(".").reduce((above, step) => isRecord(above) ? above[step] : undefined, settings);
    const decisive = files.findLast(({ settings }) => valueIn(settings) !== undefined);
    if (!decisive || !silences(valueIn(decisive.settings)) || (sparesManaged && isManaged)) continue;
    const next = sparesManaged
      ? "Ask your administrator to add gatekit's entries to the managed settings."
      : "Remove it, or ask your administrator to.";
    const cause = `gatekit is not guarding it, as "${key}" in ${decisive.name} keeps the hook from running.`;
    report.add("bad", host.id, `${host.name}: ${cause} ${next}`);
  }
}
