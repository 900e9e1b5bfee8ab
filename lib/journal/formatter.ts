// Hosts run a project's formatter hook beside gatekit's, so its change shows only after the call has ended.
import { ifVisible, readSmallText } from "../base/files.ts";
import { isRecord, parseOrNothing } from "../base/json.ts";
import { ownEntries } from "../hosts/own_entries.ts";
import { hostOf } from "../hosts/registry.ts";
import type { Project } from "../ledger/project.ts";
import { bytesAt, storedContent } from "./content.ts";
import { absolute } from "./entry.ts";
import { readLog } from "./log.ts";
import type { State, TreeState } from "./state.ts";
import { type Author, type PathChange, sameContent } from "./step.ts";

/** A hook is done this long after its call. */
const HOOK_MS = 15_000;
/** All that a formatter adds or takes away. */
const LAYOUT = /[\s;,'"`()]/g;

/** Where and when a change was found. */
export interface Found {
  project: Project;
  state: State;
  tree: TreeState;
  /** When the file was modified. */
  modified: number;
}

/** The call whose file was rewritten just after it: in layout alone, or in any way if the project has such a hook. */
export async function formatterOf(change: PathChange, found: Found): Promise<[Author, isLayout: boolean] | undefined> {
  const { project, state, tree, modified } = found, { path, before, after } = change;
  const step = readLog(project.store, state, path).findLast((one) =>
    one.tree === tree.root && one.changes.some((earlier) => earlier.path === path)
  );
  const earlier = step?.changes.find((one) => one.path === path);
  if (step?.by !== "agent" || !sameContent(earlier?.after, before)) return undefined;
  const { by, id, session, agent, turn, call } = step;
  const author: Author = { by, id, session, agent, turn, call, via: "formatter" };

  const versions = [
    await storedContent(project.store, before!.id),
    ifVisible(() => bytesAt(absolute(tree.root ?? project.root, path), after!)),
  ];
  const [old, now] = versions.map((bytes) => bytes && new TextDecoder().decode(bytes).replace(LAYOUT, ""));
  if (old !== undefined && old === now) return [author, true];
  const isNextMove = tree.lookedAt <= step.time && modified - step.time < HOOK_MS && !step.via;
  const host = state.sessions.find((one) => one.id === session)?.host ?? "";
  return isNextMove && earlier?.predicted && await hasHookAfterCalls(project, host) ? [author, false] : undefined;
}

async function hasHookAfterCalls({ root, home }: Project, host: string): Promise<boolean> {
  const { events, wiring: { files } } = await hostOf({ host });
  return [`${root}/${files.local}`, `${root}/${files.shared}`, ...home ? [`${home}/${files.user}`] : []].some(
    (file) => {
      const settings = parseOrNothing(readSmallText(file) ?? "");
      if (!isRecord(settings) || !isRecord(settings.hooks)) return false;
      return Object.entries(settings.hooks).some(([event, list]) =>
        events[event] === "PostToolUse" && Array.isArray(list) &&
        list.flatMap((item) => item?.hooks ?? [item]).length > ownEntries({ hooks: { [event]: list } }).length
      );
    },
  );
}
