import { ifVisible } from "../base/files.ts";
import { dirname } from "../base/path.ts";
import { locateRepo, type RepoLocation } from "../git/locate.ts";
import { Repo } from "../git/repo.ts";
import { entryAt } from "../git/trees.ts";
import type { Project } from "../ledger/project.ts";
import { type Bytes, contentId, storedContent } from "./content.ts";
import { OLD_ID, oldContent } from "./old_saves.ts";
import { ifReadable } from "./repositories.ts";
import type { Version } from "./step.ts";

const LFS_POINTER = /^version https:\/\/git-lfs\S+\noid sha256:((\w\w)(\w\w)\w{60})\n/;
const CR = 0x0d, LF = 0x0a;

/** Finds the content of versions, in the journal or in git. Paths are absolute. */
export class Versions {
  readonly #repos = new Map<string, Repo>();

  /** `fresh` is content that is about to be stored. */
  constructor(readonly project: Project, readonly fresh: ReadonlyMap<string, Bytes> = new Map()) {}

  /** The bytes of a file or the target of a symlink. Undefined when nobody has them any more. */
  async content(path: string, { id, size }: Version): Promise<Uint8Array | undefined> {
    if (!size) return new Uint8Array();
    if (id.startsWith(OLD_ID)) return oldContent(this.project.store, id);
    if (!/^[\da-f]{40,64}$/.test(id)) return undefined;
    const stored = this.fresh.get(id) ?? await storedContent(this.project.store, id);
    if (stored?.length === size) return stored;
    for (const repo of [this.#repoOf(path), this.#open(this.project.git)]) {
      const blob = ifReadable(() => repo?.objects.read(id).data);
      if (blob) return blob.length === size ? blob : checkedOut(blob, size, repo!);
    }
    return undefined;
  }

  /** What a commit has at a path. */
  committed(path: string, commit = "HEAD"): Uint8Array | undefined {
    return ifReadable(() => this.#repoOf(path)?.readFile(commit, path));
  }

  /** Whether a commit has this version at this path, line endings aside. */
  async isCommitted(path: string, version: Version & { bytes?: Uint8Array }, commit = "HEAD"): Promise<boolean> {
    const repo = this.#repoOf(path), tree = ifReadable(() => repo?.tree(commit));
    const id = tree && ifReadable(() => entryAt(repo!.objects, tree, repo!.relative(path))?.id);
    if (!id || id === version.id) return !!id;
    const bytes = version.bytes ?? await this.content(path, version);
    if (!bytes?.includes(CR) && id.length === version.id.length) return false;
    return !!bytes &&
      await contentId(bytes.filter((byte, at) => byte !== CR || bytes[at + 1] !== LF), id.length) === id;
  }

  #repoOf(path: string): Repo | undefined {
    return this.#open(locateRepo(dirname(path)));
  }

  #open(location?: RepoLocation): Repo | undefined {
    if (location && !this.#repos.has(location.root)) {
      this.#repos.set(location.root, new Repo(location, { home: this.project.home }));
    }
    return location && this.#repos.get(location.root);
  }
}

/** The file that git made of a blob: the one that Git LFS keeps, or the same lines ending in CRLF. */
function checkedOut(blob: Uint8Array, size: number, { commonDir }: Repo): Uint8Array | undefined {
  const [, hash, first, second] = LFS_POINTER.exec(new TextDecoder().decode(blob.subarray(0, 200))) ?? [];
  if (hash) return ifVisible(() => Deno.readFileSync(`${commonDir}/lfs/objects/${first}/${second}/${hash}`));
  const lines = new Uint8Array(size);
  let filled = 0;
  for (const byte of blob) {
    if (byte === LF) lines[filled++] = CR;
    lines[filled++] = byte;
  }
  // Mixed line endings are lost to git as well, and the text is the same.
  return filled === size ? lines : blob;
}
