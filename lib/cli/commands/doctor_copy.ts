import { basename, dirname } from "../../base/path.ts";
import { readInstall } from "../../ledger/install.ts";
import { ownCopy } from "../../ledger/launcher.ts";
import { personalProject, type Project } from "../../ledger/project.ts";
import type { Report } from "../report/lines.ts";
import { isWhole, planCopy } from "../wiring/own_copy.ts";

/** Checks the copies of gatekit that the project's and the user's wiring run. */
export async function examineCopies(project: Project, report: Report): Promise<void> {
  for (const [place, init] of [[project, "init"], [personalProject(project), "init --user"]] as const) {
    const { copy, created } = place && readInstall(place) || {};
    if (!copy) {
      const isWired = Object.keys(created ?? {}).length > 0;
      if (isWired) report.add("note", "copy", `The hook stops if gatekit is moved. \`${init}\` gives it its own copy.`);
    } else if (!await isWhole(copy)) {
      const next = `Run \`${init}\` from gatekit's clone or package.`;
      report.add("bad", "copy", `The hook's copy of gatekit in ${copy} is missing or has been changed. ${next}`);
    } else {
      const running = ownCopy() ?? (await planCopy(dirname(copy))).root;
      const other = running === copy ? "" : ` This is ${basename(running)}, which \`${init}\` puts in its place.`;
      report.add(other ? "note" : "good", "copy", `The hook runs gatekit from ${copy}.${other}`);
    }
  }
}
