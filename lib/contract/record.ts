// Pins, baselines and plan approvals. They are kept in `.gatekit/` and mirrored in git's common directory, so that they
// outlive the folder and reach every worktree. Where both have an entry, the later one holds.
import { lstat } from "../base/files.ts";
import { isRecord } from "../base/json.ts";
import type { Project } from "../ledger/project.ts";
import type { Format } from "../ledger/store.ts";
import { tidy } from "../ledger/tidy.ts";
import { sharedStore } from "../ledger/project.ts";

/** One thing that is remembered of a subject. */
export interface Entry<Value> {
  /** Entries of a subject with the same slot, such as a branch, replace each other. */
  slot: string;
  /** When it was made, in milliseconds since 1970. */
  at: number;
  value: Value;
}

/** The kinds of thing that are remembered. Each has a file of its own. */
export type Topic = "pins" | "baselines" | "plans" | "weakenings";

type Subjects<Value> = Record<string, Entry<Value>[]>;

const TOPICS: Topic[] = ["pins", "baselines", "plans", "weakenings"];
const SLOTS = 30;
const FORMAT: Format<{ subjects: Subjects<unknown> }> = {
  version: 1,
  accepts: ({ subjects }) =>
    isRecord(subjects) &&
    Object.values(subjects).every((list) => Array.isArray(list) && list.every((entry) => isRecord(entry?.value))),
};

function readTopic<Value>(project: Project, topic: Topic): Map<string, Entry<Value>[]> {
  const shared = sharedStore(project);
  const merged = new Map<string, Entry<Value>[]>();
  for (const store of [project.store, shared]) {
    const subjects = (store?.read(`${topic}.json`, FORMAT)?.subjects ?? {}) as Subjects<Value>;
    for (const [subject, entries] of Object.entries(subjects)) {
      merged.set(subject, latestOf([...merged.get(subject) ?? [], ...entries]));
    }
  }
  project.store.problems.push(...shared?.problems ?? []);
  return merged;
}

function latestOf<Value>(entries: Entry<Value>[]): Entry<Value>[] {
  const newestFirst = entries.toSorted((a, b) => b.at - a.at);
  return [...Map.groupBy(newestFirst, ({ slot }) => slot).values()].map(([latest]) => latest).slice(0, SLOTS);
}

/** What is remembered of a subject, newest first. */
export function recall<Value>(project: Project, topic: Topic, subject: string): Entry<Value>[] {
  return readTopic<Value>(project, topic).get(subject) ?? [];
}

/** What is remembered of every subject of a topic. */
export function recallAll<Value>(project: Project, topic: Topic): ReadonlyMap<string, Entry<Value>[]> {
  return readTopic<Value>(project, topic);
}

/** Remembers something in `.gatekit/`. The caller holds the store's lock. */
export function remember<Value>(project: Project, topic: Topic, subject: string, slot: string, value: Value): void {
  // A clock that was set back must not let an older entry win.
  const at = Math.max(Date.now(), (recall(project, topic, subject)[0]?.at ?? 0) + 1);
  amend(project, topic, subject, { slot, at, value });
}

/** Puts an entry in its slot, unless a later one is there. The caller holds the store's lock. */
export function amend<Value>(project: Project, topic: Topic, subject: string, entry: Entry<Value>): void {
  const subjects = readTopic<Value>(project, topic);
  subjects.set(subject, latestOf([entry, ...subjects.get(subject) ?? []]));
  project.store.write(`${topic}.json`, FORMAT, { subjects: Object.fromEntries(subjects) });
  mirrorRecords(project, [topic]);
}

/** Copies what is remembered into git's common directory. In the hook, or where `.git` is read-only, it does nothing. */
export function mirrorRecords(project: Project, topics: Topic[] = TOPICS): void {
  const shared = sharedStore(project, { readOnly: false });
  if (!shared || Deno.permissions.querySync({ name: "write", path: shared.dir }).state !== "granted") return;
  try {
    for (const topic of topics) {
      const subjects = Object.fromEntries(readTopic(project, topic));
      const mirrored = shared.read(`${topic}.json`, FORMAT)?.subjects ?? {};
      if (JSON.stringify(subjects) !== JSON.stringify(mirrored)) shared.write(`${topic}.json`, FORMAT, { subjects });
    }
    tidy(shared);
  } catch (error) {
    const isReadOnly = error instanceof Deno.errors.PermissionDenied || (error as { code?: string }).code === "EROFS";
    if (!isReadOnly) throw error;
  }
}

/** Whether `.gatekit/` was deleted since tasks were pinned. A linked worktree starts without one, so it cannot tell. */
export function wasStateLost({ git, store }: Project): boolean {
  return git !== undefined && git.gitDir === git.commonDir && !lstat(`${store.dir}/pins.json`) &&
    lstat(`${git.commonDir}/gatekit/pins.json`) !== undefined;
}

/** Copies the pins back into `.gatekit/`, so that it no longer counts as lost. The caller holds the store's lock. */
export function restorePins(project: Project): void {
  if (!wasStateLost(project)) return;
  project.store.write("pins.json", FORMAT, { subjects: Object.fromEntries(readTopic(project, "pins")) });
}
