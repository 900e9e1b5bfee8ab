// "Changing X demands Y": `require.change` and `require.companion`, which fall due at a commit, a push or a stop.
import type { FileChange } from "../../../lib/base/change.ts";
import { infoOf } from "../../../lib/base/files.ts";
import { basename, relativeTo } from "../../../lib/base/path.ts";
import type { Finding } from "../../../lib/engine/gate.ts";
import { compilePathSet } from "../../../lib/rules/path_set.ts";
import type { Moment, Rule } from "../../../lib/rules/rule.ts";
import type { Call } from "./call.ts";
import { selectChanges } from "./changes.ts";
import { filesOf } from "./folders.ts";
import { findingFor } from "./message.ts";
import { placePaths } from "./paths.ts";

/** A demand that is not met, with the file that caused it. */
export interface Unmet {
  path: string;
  finding: Finding;
}

/** Whether a rule has a demand that falls due at this moment. */
export function isDueAt(moment: Moment, { mode, require }: Rule): boolean {
  const { change, companion, before = ["commit", "stop"] } = require ?? {};
  return mode !== "off" && Boolean(change ?? companion) && before.includes(moment);
}

/** The paths among some changes that a rule's conditions on files select. */
export async function causesIn(rule: Rule, changes: readonly FileChange[], call: Call): Promise<string[]> {
  const files = await Array.fromAsync(selectChanges(rule, changes, call), ({ file }) => file!);
  return [...new Set(files.filter(({ change }) => change!.after || rule.require!.change).map(({ path }) => path))];
}

/** What some changed paths demand and do not get from `changes`, or from the files on disk. */
export function unmetBy(rule: Rule, causes: string[], changes: readonly FileChange[], call: Call): Unmet[] {
  const { change, companion } = rule.require!;
  const unmet = (path: string, demand: "change" | "companion", missing: string[]): Unmet => ({
    path,
    finding: findingFor(rule, call.context, { path }, { demand, missing }),
  });
  if (change) {
    const isRemedy = placePaths(change, call).has, cause = causes.find((path) => !isRemedy(path));
    const isMet = cause === undefined || changes.some(({ path }) => isRemedy(path));
    return isMet ? [] : [unmet(cause, "change", [...change.patterns, ...change.outside ?? []])];
  }
  return causes.flatMap((path) => {
    const file = relativeTo(call.root, path);
    const placed = placePaths(compilePathSet(companion!.map((one) => filledIn(one, file, escaped))), call);
    const isThere = changes.some((one) => one.after && placed.has(one.path)) ||
      !filesOf(placed, call.context.deadline).next().done;
    // A companion needs none of its own.
    return isThere || isCompanion(file, companion!)
      ? []
      : unmet(path, "companion", companion!.map((one) => filledIn(one, file)));
  });
}

/** A path that has changed, as it is on disk now. */
export function changedOnDisk(path: string): FileChange {
  return { path, after: infoOf(path) && { text: () => Promise.resolve(undefined) } };
}

function filledIn(template: string, file: string, spell = (text: string) => text): string {
  const [, name, ext = ""] = /^(.+?)(?:\.([^.]+))?$/s.exec(basename(file))!;
  const parts: Record<string, string> = {
    dir: file.includes("/") ? file.slice(0, file.lastIndexOf("/")) : ".",
    name,
    ext,
  };
  return template.replace(/\{(dir|name|ext)\}/g, (_, key) => spell(parts[key]));
}

/** A file's name is no glob, even in `pages/[id].tsx`. */
function escaped(text: string): string {
  return text.replace(/[*?[{]/g, "[$&]");
}

/** Whether a file's name has the marks that a template adds to a name, such as `.test` or `test_`. */
function isCompanion(file: string, templates: string[]): boolean {
  return templates.some((template) => {
    const [start, rest = ""] = basename(template).split("{name}"), mark = rest.replace(/\.[^.]*$/, "");
    const name = filledIn("{name}", file);
    return Boolean(start + mark) && name.startsWith(start) && name.endsWith(mark);
  });
}
