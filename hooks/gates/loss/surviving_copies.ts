import { lstat } from "../../../lib/base/files.ts";
import { ancestors } from "../../../lib/base/path.ts";
import { carriedBy, type Content, isPath, spelledText } from "../../../lib/simulate/disk.ts";
import type { RepoState } from "../../../lib/simulate/git/repo_state.ts";
import type { Snapshot } from "../../../lib/simulate/git/snapshot.ts";
import type { Timeline } from "../../../lib/simulate/timeline.ts";
import { liveTips, nearbyCommits, storedCommits } from "./commits.ts";

/** The refs that hold the other side of an operation in progress. */
const INCOMING = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD"];
const MAX_COMPARED_BYTES = 16 << 20;

/** Tells what still exists somewhere when a call has run: in a file, the index, a commit or a stash. */
export class SurvivingCopies {
  readonly #timeline: Timeline;
  /** The paths and blob ids that live on in new files, commits and stashes. */
  readonly #carried = new Set<string>();
  /** Where each copied or moved folder is now. */
  readonly #copies = new Map<string, string[]>();
  readonly #nearby = new Map<RepoState, Snapshot[]>();
  readonly #snapshots = new Map<RepoState, Snapshot[]>();

  constructor(timeline: Timeline) {
    this.#timeline = timeline;
    for (const [path, place] of timeline.disk.changesIn()) {
      if (place.kind === "file") this.#carry(place.content);
      if (place.kind === "disk") this.#copies.set(place.path, [...this.#copies.get(place.path) ?? [], path]);
    }
    for (const state of timeline.states.values()) {
      const commits = state.graph.made.size
        ? state.graph.reach([...liveTips(state), ...state.graph.stashes], true).made
        : [];
      // Most of a commit is as in the one before it.
      let seen = state.storedIndex.changes;
      for (const { changes } of [state.index, ...commits.map(({ files }) => files)]) {
        for (const path of changes.differences(seen)) this.#carry(changes.get(path));
        seen = changes;
      }
    }
  }

  /** Whether the call leaves the blob with this id in a file, the index or a commit of its own making. */
  hasBlob(id: string): boolean {
    return this.#carried.has(id);
  }

  /** Whether what is at an absolute path before the call is still there, or was copied, moved or saved. */
  hasPath(path: string): boolean {
    const { disk } = this.#timeline;
    const isAt = (other: string) => {
      const place = disk.locate(other);
      return place.kind === "disk" && place.path === path;
    };
    return isAt(path) ||
      [...ancestors(path)].some((above) =>
        this.#carried.has(above) || this.#copies.get(above)?.some((copy) => isAt(copy + path.slice(above.length)))
      );
  }

  /** Whether a file is overwritten with content that has all of its text in it. */
  isRewritten(path: string): boolean {
    const place = this.#timeline.disk.locate(path);
    if (place.kind !== "file") return false;
    const old = smallText(path), text = spelledText(place.content), { carries = [] } = place.content;
    return old !== undefined &&
      (text === undefined ? carries.map(smallText) : [text]).some((now) => now?.includes(old.trimEnd()));
  }

  /** Whether git holds the blob `id`, which was at `path` of this working tree. */
  inGit(state: RepoState, path: string, id: string): boolean {
    return this.#carried.has(id) || this.#snapshotsOf(state).some((files) => files.get(path)?.id === id) ||
      isStaged(state, id) || state.graph.stashes.some((stash) => isStashed(state, stash, path, id)) ||
      this.#isInHistory(state, path, id);
  }

  /** `git checkout REV -- FILE` brings in a version that a branch or a recent commit still has. */
  #isInHistory(state: RepoState, path: string, id: string): boolean {
    if (!/^[\da-f]+$/.test(id) || !state.repo.objects.startingWith(id).length) return false;
    if (!this.#nearby.has(state)) this.#nearby.set(state, nearbyCommits(state).map((one) => state.graph.filesOf(one)));
    return this.#nearby.get(state)!.some((files) => files.get(path)?.id === id);
  }

  #carry(content: Content | undefined): void {
    for (const carried of carriedBy(content)) this.#carried.add(carried);
  }

  #snapshotsOf(state: RepoState): Snapshot[] {
    if (this.#snapshots.has(state)) return this.#snapshots.get(state)!;
    const { graph, repo } = state, first = repo.head();
    const isKept = first &&
      (!state.uncommitted || !repo.history.only([first], storedCommits(state, liveTips(state))).length);
    const commits = [
      graph.head,
      isKept ? first : undefined,
      ...INCOMING.map((name) => repo.refs.get(name)),
    ].filter((id) => id !== undefined);
    const made = graph.made.size ? graph.reach(liveTips(state), true).made : [];
    const snapshots = [state.index, ...commits.map((id) => graph.filesOf(id)), ...made.map(({ files }) => files)];
    this.#snapshots.set(state, snapshots);
    return snapshots;
  }
}

/** Whether a blob is staged at any path, before the call and after it. A copy of one is no loss. */
function isStaged({ repo, index }: RepoState, id: string): boolean {
  return repo.index.holding(id).some(({ path, stage }) => !stage && index.get(path)?.id === id);
}

function isStashed({ graph }: RepoState, stash: string, path: string, id: string): boolean {
  const [base, ...parts] = graph.parentsOf(stash);
  const has = (commit: string) => graph.filesOf(commit).get(path)?.id === id;
  return [stash, ...parts].some(has) && !has(base);
}

/** The text of a regular file that is small enough to compare. */
export function smallText(path: string): string | undefined {
  const info = isPath(path) ? lstat(path) : undefined;
  return info?.isFile && info.size <= MAX_COMPARED_BYTES ? Deno.readTextFileSync(path) : undefined;
}
