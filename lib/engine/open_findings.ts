// Holds a gate on content to what calls really changed. A finding is told after the call, and one that would have
// denied the call stays open: it holds the commit and the stop until the file is put right.
import type { FileChange, FileState } from "../base/change.ts";
import { decodeText, lstat } from "../base/files.ts";
import { dirname, isWithin } from "../base/path.ts";
import type { ObservedChange } from "../journal/journal.ts";
import type { Version } from "../journal/step.ts";
import { textOnDisk } from "../simulate/file_states.ts";
import { callKey, textKey, withNote } from "./call_notes.ts";
import type { EventContext, Finding } from "./gate.ts";

/** What a gate remembers of changes that were observed. It holds no text of any file. */
export interface OpenFindings {
  /** By path: the file before the call that broke it, and a key for each finding. */
  open?: Record<string, { before?: Version; keys: string[] }>;
  /** By call that has not ended: a key for each rule and path that was objected to beforehand. */
  judged?: Record<string, string[]>;
  /** A key for each rule and path that is reported only once, and has been. */
  told?: string[];
}

/** A finding on a change to a file. */
export interface FileFinding {
  finding: Finding;
  rule: string;
  path: string;
  /** What was found there. Undefined when it is the path alone that matters, which is reported once. */
  found?: string;
  /** It would have denied the call. */
  denies: boolean;
}

/** Judges changes. With `again`, they are those of earlier calls, whose circumstances are no longer known. */
export type Judge = (changes: FileChange[], again: boolean) => Promise<FileFinding[]>;

/** Findings, and the state that follows when that is another. */
export interface Followed {
  findings: Finding[];
  state?: OpenFindings;
}

const MAX_REPORTED = 5;
const MAX_REMEMBERED = 200;
const HELD = "Fix this before you commit or end the turn.";

/** `judged`, with what a gate objects to before a call. If the call goes ahead, that is not reported again. */
export function withJudged(
  { judged }: OpenFindings,
  { event }: EventContext,
  objections: { rule: string; path: string }[],
): OpenFindings["judged"] {
  return withNote(judged, event, objections.map(placeKey));
}

/** Judges what the call that has just ended changed. */
export async function afterChanges(context: EventContext, state: OpenFindings, judge: Judge): Promise<Followed> {
  const { event } = context, changes = await context.observed(), judged = state.judged?.[callKey(event)];
  const open = { ...state.open }, told = new Set(state.told), findings: Finding[] = [];
  for (const { path, movedFrom } of changes) if (movedFrom && open[movedFrom]) open[path] ??= open[movedFrom];
  const byPath = new Map(changes.filter(({ ignored }) => !ignored).map((change) => [change.path, change]));
  for (const one of await judge([...byPath.values()], false)) {
    const { finding, path, found, denies } = one, change = byPath.get(path)!, place = placeKey(one);
    const isKnown = found === undefined ? change.predicted || judged || told.has(place) : judged?.includes(place);
    if (isKnown || await (await import("./from_history.ts")).cameFromHistory(change, context)) continue;
    const holds = denies && found !== undefined;
    if (found === undefined) told.add(place);
    if (holds) open[path] = withKey(open[path], change, foundKey(one));
    const next = holds ? `${finding.next} ${HELD}` : finding.next;
    findings.push({ ...finding, cause: `The call has run. ${finding.cause}`, next, atMost: "warn" });
  }
  const kept = Object.entries(open).slice(-MAX_REMEMBERED), notes = withNote(state.judged, event);
  return followed(findings, state, {
    open: kept.length ? Object.fromEntries(kept) : undefined,
    judged: Object.keys(notes).length ? notes : undefined,
    told: told.size ? [...told].slice(-MAX_REMEMBERED) : undefined,
  });
}

/** Before a commit or a stop, judges the files with open findings again. Those that are put right are forgotten. */
export async function stillOpen(context: EventContext, state: OpenFindings, judge: Judge): Promise<Followed> {
  const { open = {} } = state, { stop } = context.event;
  const current = stop ? (path: string) => Promise.resolve(onDisk(path)) : await contentAtCommit(context);
  if (!current || stop?.waiting) return { findings: [] };
  const changes: FileChange[] = [], versions = await (await context.journal()).versions();
  for (const [path, { before }] of Object.entries(open)) {
    const after = await current(path), bytes = before && await versions.content(path, before);
    // Without the earlier text, what is new cannot be told.
    if (after === null || (before ? !bytes : !after)) continue;
    changes.push({ path, before: bytes && { text: () => Promise.resolve(decodeText(bytes)) }, after });
  }
  const left = (await judge(changes, true)).filter((one) => open[one.path].keys.includes(foundKey(one)));
  const progress = textKey(left.map((one) => one.path + foundKey(one)).join());
  const findings = left.map(({ finding }) => ({
    ...finding,
    cause: `An earlier call's change still has to be fixed. ${finding.cause}`,
    progress,
  }));
  // A commit may yet be stopped, or take another version than the one on disk.
  if (!stop) return followed(findings, state, {});
  const kept = left.map(({ path }) => [path, open[path]]);
  return followed(findings, state, { open: kept.length ? Object.fromEntries(kept) : undefined });
}

/** Gives a file as the call's commit would find it, or null in another repository. Undefined without a commit. */
async function contentAtCommit(context: EventContext) {
  const actions = await context.actions(), { project: { home }, deadline } = context;
  const commit = actions.find(({ git }) => git?.name === "commit" && !("--dry-run" in git.options));
  const repo = commit && await context.repo(commit.git!.dir);
  if (!repo) return undefined;
  const [{ takenBy }, { Timeline }, { predictionOf }] = await Promise.all([
    import("../simulate/git/staging.ts"),
    import("../simulate/timeline.ts"),
    import("../simulate/changes.ts"),
  ]);
  const taken = await takenBy(actions, commit, new Timeline({ home, deadline }));
  return async (path: string): Promise<FileState | undefined | null> => {
    if (!isWithin(repo.root, path) || (await context.repo(dirname(path)))?.root !== repo.root) return null;
    return (taken.find((file) => file.path === path) ?? predictionOf(actions, deadline).changeTo(path, commit)).after;
  };
}

function onDisk(path: string): FileState | undefined {
  return lstat(path)?.isFile ? { text: () => Promise.resolve(textOnDisk(path)) } : undefined;
}

function withKey(known: Required<OpenFindings>["open"][string] | undefined, change: ObservedChange, key: string) {
  const { before, keys } = known ?? { before: change.versions.before, keys: [] };
  return { before, keys: [...new Set([...keys, key])].slice(0, MAX_REMEMBERED) };
}

function placeKey({ rule, path }: { rule: string; path: string }): string {
  return textKey(`${rule} ${path}`);
}

function foundKey({ rule, found }: FileFinding): string {
  return textKey(`${rule} ${found}`);
}

function followed(all: Finding[], state: OpenFindings, learnt: OpenFindings): Followed {
  const findings = all.slice(0, MAX_REPORTED), more = all.length - findings.length, next = { ...state, ...learnt };
  if (more) findings.at(-1)!.cause += ` There ${more > 1 ? "are" : "is"} ${more} more like it.`;
  return { findings, state: JSON.stringify(next) === JSON.stringify(state) ? undefined : next };
}
