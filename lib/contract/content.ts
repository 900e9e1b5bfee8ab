import type { Deadline } from "../base/errors.ts";
import { decodeText, ifPresent, ifVisible, infoOf, lstat, visibleIn } from "../base/files.ts";
import { isUnopenable } from "../git/unopenable.ts";
import { blobId } from "../git/hash.ts";
import { IgnoreRules } from "../git/ignore.ts";
import type { Index } from "../git/index_file.ts";
import { repoAt } from "../git/locate.ts";
import { comparePaths, type FileVersion, MODE, Scope } from "../git/paths.ts";
import { type Repo, viewOf } from "../git/repo.ts";
import { stagedChanges, withChanges, workingFiles } from "../git/status.ts";
import { entryAt } from "../git/trees.ts";
import type { Untracked } from "../git/work_tree.ts";
import type { Project } from "../ledger/project.ts";

/** The files that a check is judged on: those on disk, in the index or in a commit. It keeps what it has read. */
export interface Content {
  /** What it is, for a message: `the working tree`. */
  label: string;
  /** Absent outside git. */
  repo?: Repo;
  /** The commit that it is, or is based on. */
  commit?: string;
  /** The branch that it is on. */
  branch?: string;
  /** The files at and beneath `roots`, in git's order. The root of the project is "". */
  files(roots: readonly string[]): FileVersion[];
  /** The text of a file that git does not ignore, with plain line ends. */
  read(path: string): string | undefined;
}

const MAX_READ_BYTES = 2 ** 24;
/** What is left out where there is no git, besides what `.gitignore` files name. */
const GENERATED = [".gatekit/", "node_modules/", "__pycache__/", ".pytest_cache/", ".venv/", "/target/", ".DS_Store"];

/** The project's repository, if it has one. Without a deadline it is read anew. */
export function repoOf(project: Project, deadline?: Deadline): Repo | undefined {
  return project.git && viewOf(project.git, { home: project.home, deadline });
}

/** What is on disk now. */
export function workingContent(project: Project, deadline?: Deadline): Content {
  const repo = repoOf(project, deadline);
  const rules = new IgnoreRules(GENERATED, false, project.root);
  const isIgnored = (path: string) => repo ? repo.isIgnored(path) : rules.ignores(path, false);
  return {
    label: "the working tree",
    repo,
    commit: repo?.head(),
    branch: repo?.branch(),
    files: listedOnce((roots) =>
      repo
        ? workingFiles(repo, new Scope(roots), (one) => !isStray(repo, one))
        : plainFiles(project.root, rules, deadline)
    ),
    read(path) {
      const info = ifPresent(() => Deno.statSync(`${project.root}/${path}`));
      if (!info?.isFile || isIgnored(path)) return undefined;
      return info.size > MAX_READ_BYTES ? "" : plainText(Deno.readFileSync(`${project.root}/${path}`));
    },
  };
}

/** While a sandbox hides a path that does not exist, an empty read-only file stands there for those outside it. */
export function isMountPoint({ size, mode }: { size: number; mode: number | null }): boolean {
  return size === 0 && mode === 0o100444;
}

/** Whether something untracked is no part of the project: another of its worktrees, or what no check could read. */
export function isStray({ root, commonDir }: Repo, { path, kind }: Pick<Untracked, "path" | "kind">): boolean {
  if (kind === "repository") return repoAt(`${root}/${path}`)?.commonDir === commonDir;
  return isUnusable(`${root}/${path}`) && !isUnopenable(`${root}/${path}`);
}

function isUnusable(path: string): boolean {
  const info = infoOf(path);
  if (!info?.isFile) return !info;
  using file = ifVisible(() => Deno.openSync(path));
  return !file || isMountPoint(info);
}

/** What is in the index. */
export function stagedContent(repo: Repo, index: Index = repo.index): Content {
  return {
    label: "the staged content",
    repo,
    commit: repo.head(),
    branch: repo.branch(),
    files: listedOnce((roots) => index.within(new Scope(roots)).filter((entry) => !entry.intentToAdd)),
    read: (path) => storedText(repo, path, (path) => index.get(path)),
  };
}

/** What is in a commit, given by its id. */
export function committedContent(repo: Repo, commit: string): Content {
  const branch = commit === repo.head() ? repo.branch() : [...repo.refs.list("refs/heads/")]
    .find(([, id]) => id === commit)?.[0].slice("refs/heads/".length);
  return {
    label: `commit ${commit.slice(0, 10)}`,
    repo,
    commit,
    branch,
    files: listedOnce((roots) => committedFiles(repo, commit, roots)),
    read: (path) => storedText(repo, path, (path) => entryAt(repo.objects, repo.tree(commit)!, path)),
  };
}

/** A commit that is close to the index is listed from it, which spares reading every one of its trees. */
function committedFiles(repo: Repo, commit: string, roots: readonly string[]): FileVersion[] {
  const { entries } = roots[0] === "" ? repo.index : { entries: [] };
  if (!entries.length || entries.some(({ stage, intentToAdd }) => stage || intentToAdd)) {
    return [...repo.committedFiles(commit, roots)];
  }
  return withChanges(
    entries,
    new Map(stagedChanges(repo, repo.tree(commit), new Scope()).map(({ path, before }) => [path, before])),
  );
}

/** The text of a stored file. A link is followed, and a file in a submodule is read from its checkout. */
function storedText(repo: Repo, path: string, find: (path: string) => FileVersion | undefined): string | undefined {
  const entry = find(path);
  if (entry?.mode === MODE.file || entry?.mode === MODE.executable) {
    const { data } = repo.objects.read(entry.id);
    return data.length > MAX_READ_BYTES ? "" : plainText(data);
  }
  const above = path.split("/").map((_, at, names) => names.slice(0, at + 1).join("/"));
  const isIndirect = above.some((step) => find(step)?.mode === MODE.link || find(step)?.mode === MODE.submodule);
  const info = isIndirect ? ifPresent(() => Deno.statSync(`${repo.root}/${path}`)) : undefined;
  return info?.isFile ? plainText(Deno.readFileSync(`${repo.root}/${path}`)) : undefined;
}

function plainText(bytes: Uint8Array): string {
  return decodeText(bytes).replaceAll("\r\n", "\n");
}

/** Keeps each listing. One of everything also serves for any part. */
export function listedOnce(list: (roots: readonly string[]) => FileVersion[]): Content["files"] {
  const listings = new Map<string, FileVersion[]>();
  return (roots) => {
    const key = roots.join("\0");
    const files = listings.get("") ?? listings.get(key) ?? list(roots);
    listings.set(key, files);
    return files;
  };
}

function plainFiles(root: string, rules: IgnoreRules, deadline?: Deadline): FileVersion[] {
  const files: FileVersion[] = [];
  const visit = (prefix: string) => {
    for (const { name, isDirectory } of visibleIn(`${root}/${prefix}`)) {
      deadline?.();
      const path = prefix + name;
      if (name === ".git" || rules.ignores(path, isDirectory)) continue;
      const info = isUnusable(`${root}/${path}`) ? undefined : lstat(`${root}/${path}`);
      if (info?.isDirectory) visit(`${path}/`);
      else if (info?.isFile || info?.isSymlink) {
        const link = info.isSymlink && new TextEncoder().encode(Deno.readLinkSync(`${root}/${path}`));
        const bytes = link || Deno.readFileSync(`${root}/${path}`);
        const mode = link ? MODE.link : (info.mode ?? 0) & 0o100 ? MODE.executable : MODE.file;
        files.push({ path, mode, id: blobId("sha1", bytes.length, [bytes]) });
      }
    }
  };
  visit("");
  return files.sort((a, b) => comparePaths(a.path, b.path));
}
