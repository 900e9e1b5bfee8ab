import { lstat } from "../../base/files.ts";
import { ancestors } from "../../base/path.ts";
import type { EventContext } from "../../engine/gate.ts";
import { openRepo } from "../../git/repo.ts";
import type { Project } from "../../ledger/project.ts";
import type { Policy } from "../../policy/policy.ts";
import type { Rule } from "../../rules/rule.ts";

/** Whether the rule or preset with this id judges by what is in the files, and not by the call alone. */
export function ruleReadsTree(id: string, { rules, gates }: Policy): boolean {
  const readsTree = ({ creates, adds, branch, require: must, writes }: Rule) =>
    Boolean(creates ?? adds ?? branch ?? must?.file ?? must?.change ?? (writes && (must?.text ?? must?.header)));
  return (gates[id]?.rules ?? rules.filter((rule) => rule.id === id)).some(readsTree);
}

/** How far a call depends on the files as they are now. */
export interface FileDependence {
  /** Some of its words came from elsewhere than its own text, such as a script, a task or a glob. */
  expanded: boolean;
  /** When a path that it touches, or the folder that would hold it, last changed. */
  changed: number;
}

const changedAt = (path: string) => lstat(path)?.mtime?.getTime();
const nearestChange = (path: string) => changedAt(path) ?? [...ancestors(path)].map(changedAt).find(Boolean) ?? 0;
const latest = (times: number[]) => times.reduce((most, time) => Math.max(most, time), 0);

/** Looks at the files that one call would touch. */
export async function fileDependenceOf({ event, actions, project }: EventContext): Promise<FileDependence> {
  // A call that cannot be analysed has been reported by the gates, and it may depend on any file.
  const steps = await actions().catch(() => undefined);
  if (!steps) return { expanded: true, changed: Infinity };
  const text = event.tool?.command;
  const paths = steps.flatMap(({ reads, writes, deletes }) =>
    [...reads, ...writes, ...deletes].map(({ path }) => path)
  );
  return {
    expanded: text !== undefined && steps.some(({ argv }) => argv.some((word) => !text.includes(word))),
    changed: latest(paths.filter((path) => path !== project.root).slice(0, 100).map(nearestChange)),
  };
}

/** When the tree last changed, as far as times on disk show. Editing the policy's own files does not count. */
export function lastChange({ root, home }: Project, policyFiles: string[]): number {
  const repo = openRepo(root, { home });
  if (!repo) return Infinity;
  const own = ["HEAD", "index", "logs/HEAD", "reftable"].map((name) => `${repo.gitDir}/${name}`);
  const shared = ["FETCH_HEAD", "packed-refs", "logs/refs/stash", "refs/heads", "reftable"].map((name) =>
    `${repo.commonDir}/${name}`
  );
  const unsaved = repo.status().filter(({ path }) => !policyFiles.includes(path));
  return latest([
    ...[...own, ...shared].map((path) => changedAt(path) ?? 0),
    ...unsaved.map(({ path }) => nearestChange(`${root}/${path}`)),
  ]);
}
