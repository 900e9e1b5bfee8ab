import { readText } from "../../base/files.ts";
import { lineDiff } from "../../base/line_diff.ts";
import { relativeTo } from "../../base/path.ts";
import type { Project } from "../../ledger/project.ts";
import type { Store } from "../../ledger/store.ts";
import type { Report } from "../report/lines.ts";
import { applyChange, type UserFileEdit } from "./user_file.ts";

/** Makes the changes, or on a dry run shows each as a diff. Gives the names of the files. */
export function makeChanges({ root }: Project, changes: UserFileEdit[], report: Report, isDryRun = false): string[] {
  if (!changes.length && report.ok) report.add("good", "files", "No file needs to change.");
  return changes.map((change) => {
    const { path, before, after } = change;
    const name = relativeTo(root, path);
    const verb = before === undefined ? "create" : after === undefined ? "remove" : "update";
    if (isDryRun) {
      report.add("note", "files", [`Would ${verb} ${name}:`, ...lineDiff(before ?? "", after ?? "")].join("\n"));
    } else {
      applyChange(change);
      report.add("good", "files", `${verb[0].toUpperCase()}${verb.slice(1)}d ${name}`);
    }
    return name;
  });
}

/** Writes one of gatekit's own files, unless it is as it should be. */
export function writeIfChanged(store: Store, name: string, text: string, mode?: number): void {
  if (readText(store.path(name)) !== text) store.writeBytes(name, new TextEncoder().encode(text), { mode });
}
