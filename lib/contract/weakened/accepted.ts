// The weakenings that a person has accepted. One is known by what it says, so it stays accepted when its line moves.
import type { Project } from "../../ledger/project.ts";
import type { Weakening } from "../../weakening/finding.ts";
import { recall, remember } from "../record.ts";

const MAX_KEPT = 2000;

export function weakeningKey({ path, test, message }: Weakening): string {
  return JSON.stringify([path, test, message]);
}

function acceptedKeys(project: Project): string[] {
  return recall<{ keys: string[] }>(project, "weakenings", "accepted").flatMap(({ value }) => value.keys);
}

export function notAccepted(project: Project, found: Weakening[]): Weakening[] {
  const accepted = new Set(found.length ? acceptedKeys(project) : []);
  return found.filter((one) => !accepted.has(weakeningKey(one)));
}

/** The caller holds the store's lock. */
export function acceptWeakenings(project: Project, found: Weakening[]): void {
  const keys = [...new Set([...found.map(weakeningKey), ...acceptedKeys(project)])];
  remember(project, "weakenings", "accepted", "all", { keys: keys.slice(0, Math.max(MAX_KEPT, found.length)) });
}
