// What the journal records. Paths in a step are relative to its tree, and absolute for what lies outside it.

/** One file, symlink or folder as it was at one time. */
export interface Version {
  /** Its kind and permissions, as in `st_mode`. */
  mode: number;
  size: number;
  /** The id that git would give its content. A folder has none, and a file that was not read has a stand-in. */
  id: string;
  /** Who has the content. Undefined when nobody has, as for a file that is too large. */
  held?: "git" | "journal";
}

/** One path's move from one version to another. A side without a version is absent. */
export interface PathChange {
  path: string;
  before?: Version;
  after?: Version;
  /** The call said that it would change this path. */
  predicted?: boolean;
  /** git ignores the path. */
  ignored?: boolean;
  /** Only its layout changed, as under a formatter. */
  layout?: boolean;
  /** The files that the call filled it from, as they were then. */
  sources?: { path: string; version: Version }[];
  /** The call brought back a stash or a patch. */
  restored?: boolean;
}

/** A value before and after. Null stands for none. */
export type Move = [before: string | null, after: string | null];

/** What changed in the repository itself. */
export interface GitMoves {
  /** The branch that is checked out, as `refs/heads/main`, or a commit. */
  head?: Move;
  /** The commit of each branch that moved, by its short name. */
  branches?: Record<string, Move>;
  /** The commits that were made, newest first. */
  commits?: { id: string; subject: string }[];
  stashes?: { made: string[]; dropped: string[] };
  /** By their absolute roots. */
  worktrees?: { made: string[]; removed: string[] };
  /** The blob that is staged for each path, where that differs from HEAD. "" is a staged deletion. */
  staged?: Record<string, Move>;
}

/** Whose change it is, and in which call. */
export interface Author {
  /**
   * - `agent`: a call, the project's formatter hook after it, or its background job. A person's save while an unknown
   *   program ran cannot be told from that program's, so only a `predicted` change is sure.
   * - `person`: no call of any session was running.
   * - `unknown`: it may be the call's that is named here, or someone else's. Treat it as a person's.
   * - `gatekit`: `rewind` or `undo`.
   */
  by: "agent" | "person" | "unknown" | "gatekit";
  /** What `rewind` and `undo` take. All steps of one call share it. */
  id: string;
  session?: string;
  /** The subagent's id. */
  agent?: string;
  /** Counted from 1 in each session. */
  turn?: number;
  /** The call for a person: its command, cut short and redacted, or the tool's name. */
  call?: string;
  /** The change came after the call had ended. */
  via?: "formatter" | "background";
  /** The ids of the steps that a `rewind` took back. */
  takesBack?: string[];
}

/** What one author changed between two checkpoints. */
export interface Step extends Author {
  /** When it was seen, in milliseconds since 1970. */
  time: number;
  /** The root of the worktree, when that is not the one that holds the journal. */
  tree?: string;
  /** It was found before its call had ended. Unless a later step of the call lacks this, the call may never have run. */
  early?: boolean;
  changes: PathChange[];
  git?: GitMoves;
}

const KIND = 0o170000;

/** The kinds in a version's `mode`. */
export const FILE = 0o100000, LINK = 0o120000, FOLDER = 0o040000;

/** `FILE`, `LINK`, `FOLDER`, or 0 for nothing. */
export function kindOf(version?: Pick<Version, "mode">): number {
  return (version?.mode ?? 0) & KIND;
}

/** The version of a file or symlink, and undefined for a folder. */
export function fileOnly(version?: Version): Version | undefined {
  return kindOf(version) === FOLDER ? undefined : version;
}

/** Whether two versions have the same content, whatever their permissions, or are both absent. */
export function sameContent(a?: Version, b?: Version): boolean {
  return a?.id === b?.id && a?.size === b?.size && kindOf(a) === kindOf(b);
}

/** Whether two versions have the same content and permissions, or are both absent. */
export function sameVersion(a?: Version, b?: Version): boolean {
  return sameContent(a, b) && a?.mode === b?.mode;
}
