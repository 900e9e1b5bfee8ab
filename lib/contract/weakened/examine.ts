import { sha256 } from "../../base/hash.ts";
import { relativeTo } from "../../base/path.ts";
import { VERSION } from "../../base/version.ts";
import type { Project } from "../../ledger/project.ts";
import type { Format } from "../../ledger/store.ts";
import type { TestChanges } from "../../weakening/tests/weakened_tests.ts";
import type { Content } from "../content.ts";
import { weakeningKey } from "./accepted.ts";
import { changesSince, changesSinceStart, type View } from "./start.ts";

type Results = [key: string, TestChanges][];

const CACHE = "examined.json";
const FORMAT: Format<{ results: Results }> = { version: 1, accepts: ({ results }) => Array.isArray(results) };
const KEPT = 6;
/** Fewer files than this are parsed in less time than it is worth to keep the result. */
const WORTH_KEEPING = 10;

const examined = new WeakMap<Content, Promise<TestChanges>>();
const fresh = new WeakMap<Project, Results>();

/** What the work that led to `content` did to tests and checks. With `base`, the work since it forked from that. */
export function examine(project: Project, content: Content, base?: Content): Promise<TestChanges> {
  if (!examined.has(content)) examined.set(content, examineAnew(project, content, base));
  return examined.get(content)!;
}

async function examineAnew(project: Project, content: Content, base?: Content): Promise<TestChanges> {
  const fork = base?.commit && content.commit && content.repo?.history.mergeBase(base.commit, content.commit);
  const since = fork ?? base?.commit;
  const views = base
    ? [{ changes: changesSince(project.root, since, content), since }]
    : changesSinceStart(project, content);
  const found: TestChanges[] = [];
  for (const view of views.filter(({ changes }) => changes.length)) {
    found.push(await examineView(project, content, view, !base));
  }
  const distinct = <Item>(
    items: Item[],
    keyOf: (item: Item) => string,
  ) => [...new Map(items.map((item) => [keyOf(item), item])).values()];
  return {
    weakenings: distinct(found.flatMap(({ weakenings }) => weakenings), weakeningKey),
    retired: distinct(found.flatMap(({ retired }) => retired), ({ path, name }) => `${path}\0${name}`),
  };
}

async function examineView(
  project: Project,
  content: Content,
  { changes, since }: View,
  mayKeep: boolean,
): Promise<TestChanges> {
  const key = mayKeep && changes.length >= WORTH_KEEPING &&
    await sha256(
      JSON.stringify([VERSION, since, changes.map(({ path, ids }) => [relativeTo(project.root, path), ids])]),
    );
  const known = key && [...fresh.get(project) ?? [], ...keptResults(project)]
    .find(([other]) => other === key);
  if (known) return known[1];
  const { examineChanges } = await import("../../weakening/find_weakenings.ts");
  const { repo } = content, past = repo && since ? { repo, commit: since } : undefined;
  const result = await examineChanges(project.root, changes, { past, deadline: repo?.options.deadline });
  if (key) fresh.set(project, [[key, result], ...fresh.get(project) ?? []]);
  return result;
}

/** Keeps what was worked out for a long branch, for which a hook may not have time. The caller holds the store's lock. */
export function keepExamined(project: Project): void {
  const results = fresh.get(project);
  if (!results) return;
  fresh.delete(project);
  project.store.write(CACHE, FORMAT, {
    results: [...results, ...keptResults(project)].slice(0, KEPT),
  });
}

export function keptResults({ store }: Project): Results {
  return store.read(CACHE, FORMAT)?.results ?? [];
}
