import { shortName } from "../../git/refs.ts";
import type { Repo } from "../../git/repo.ts";
import { refNamed } from "../../git/revision.ts";
import { isNew } from "../disk.ts";
import { Snapshot } from "./snapshot.ts";

/** A commit that the call makes. */
export interface NewCommit {
  parents: string[];
  files: Snapshot;
  /** Commits whose changes it takes over, as after an amend, a rebase or a cherry-pick. */
  rewrites?: string[];
}

/** A commit that a ref was moved away from, or deleted at. */
export interface Abandoned {
  id: string;
  ref: string;
  how: "moved" | "deleted" | "left";
}

/** A repository's refs, commits and stashes at some point in a call. */
export class Graph {
  /** The ref that is checked out; `HEAD` when detached. */
  headRef: string;
  readonly abandoned: Abandoned[] = [];
  /** The refs that the call has set or deleted. */
  readonly moved: Map<string, string | undefined> = new Map();
  readonly made: Map<string, NewCommit> = new Map();
  /** Upstreams that the call has set, as full ref names by branch. */
  readonly upstreams: Map<string, string> = new Map();
  /** The stashes' commits, newest first. */
  stashes: string[];
  readonly #formerHeads: (string | undefined)[] = [];
  #formerRef?: string;

  constructor(private readonly repo: Repo) {
    this.headRef = repo.refs.follow("HEAD");
    this.stashes = repo.stashes().map(({ to }) => to);
  }

  get head(): string | undefined {
    return this.get("HEAD");
  }

  /** The short name of the branch that is checked out. */
  get branch(): string | undefined {
    return this.headRef === "HEAD" ? undefined : shortName(this.headRef);
  }

  get(name: string): string | undefined {
    const ref = this.follow(name);
    if (ref === "refs/stash") return this.stashes[0];
    return this.moved.has(ref) ? this.moved.get(ref) : this.repo.refs.get(ref);
  }

  follow(name: string): string {
    return name === "HEAD" ? this.headRef : this.repo.refs.follow(name);
  }

  /** The refs beneath a folder, with their ids. */
  list(folder = "refs/"): Map<string, string> {
    const all = [...new Map([...this.repo.refs.list(folder), ...this.moved])];
    return new Map(
      all.flatMap(([name, id]) => id && name.startsWith(folder) && name !== "refs/stash" ? [[name, id]] : []),
    );
  }

  /** Moves or deletes a ref. Unless `keeps` says that its commits' work goes on, they are noted as abandoned. */
  set(name: string, id: string | undefined, keeps = false): void {
    const ref = this.follow(name), old = this.get(ref);
    if (old && old !== id && !keeps) this.abandoned.push({ id: old, ref, how: id ? "moved" : "deleted" });
    if (ref === this.headRef) this.#formerHeads.unshift(old);
    this.moved.set(ref, id);
  }

  /** Checks out a branch, or with `HEAD` the commit `id`. */
  checkOut(ref: string, id?: string): void {
    const { head, headRef } = this;
    if (head && headRef === "HEAD" && !this.repo.operation()) {
      this.abandoned.push({ id: head, ref: "HEAD", how: "left" });
    }
    this.#formerHeads.unshift(head);
    [this.#formerRef, this.headRef] = [headRef, ref];
    if (ref === "HEAD") this.moved.set(ref, id);
  }

  dropStash(id: string): void {
    if (this.stashes.includes(id)) this.stashes = this.stashes.toSpliced(this.stashes.indexOf(id), 1);
  }

  /** Makes a commit and gives its id. */
  add(commit: NewCommit): string {
    const id = `new:commit-${this.made.size + 1}`;
    this.made.set(id, commit);
    return id;
  }

  parentsOf(id: string): string[] {
    return (this.made.get(id) ?? this.repo.history.commit(id)).parents;
  }

  /** The files of a commit or a tree; none for undefined. */
  filesOf(id: string | undefined): Snapshot {
    return this.made.get(id ?? "")?.files ?? new Snapshot(this.repo, id && this.repo.history.peel(id, "tree"));
  }

  /** `tips` and the new commits' ancestors, as far as the first stored ones. `rewritten` follows rewrites too. */
  reach(tips: Iterable<string>, rewritten = false): { made: NewCommit[]; stored: string[] } {
    const ids = new Set(tips);
    for (const id of ids) {
      const { parents = [], rewrites = [] } = this.made.get(id) ?? {};
      for (const next of rewritten ? [...parents, ...rewrites] : parents) ids.add(next);
    }
    return { made: [...ids].flatMap((id) => this.made.get(id) ?? []), stored: [...ids].filter((id) => !isNew(id)) };
  }

  /** The full name of the ref that a revision stands for. */
  refNamed(revision: string): string | undefined {
    if (revision === "@{-1}" && this.#formerRef) return this.#formerRef;
    if (/^(HEAD)?@\{u(pstream)?\}$/.test(revision) && this.upstreams.has(this.headRef)) {
      return this.upstreams.get(this.headRef);
    }
    const { config, refs } = this.repo;
    const folders = ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"];
    const expand = (short: string) =>
      [...folders.map((folder) => folder + short), `refs/remotes/${short}/HEAD`].find((name) => this.get(name));
    const now = { expand, get: this.get.bind(this), follow: this.follow.bind(this), log: refs.log.bind(refs) };
    return refNamed({ config, refs: now }, revision);
  }

  /** The commit, or else the tree, that a revision names at this point. */
  resolve(revision: string): string | undefined {
    const [, name, steps] = /^([^~^:]*)([^]*)/.exec(revision)!;
    let id = this.#resolveName(name), rest = steps;
    while (id && isNew(id) && rest) {
      const [step, sign, count] = /^\^\{\w*\}|^([~^])(\d*)|^[^]+/.exec(rest)!;
      const times = Number(count || 1);
      rest = (sign === "~" && times > 1 ? `~${times - 1}` : "") + rest.slice(step.length);
      if (sign && times) id = this.parentsOf(id)[sign === "~" ? 0 : times - 1];
      else if (step[0] !== "^" && !sign) return undefined;
    }
    if (!id || isNew(id)) return id;
    const found = rest ? this.repo.resolve(id + rest) : id;
    return found && (this.repo.history.peel(found, "commit") ?? this.repo.history.peel(found, "tree"));
  }

  #resolveName(name: string): string | undefined {
    const [, owner, count] = /^(.*)@\{(\d+)\}$/.exec(name) ?? [];
    if (/^(refs\/)?stash$/.test(owner)) return this.stashes[Number(count)];
    if (owner === "HEAD" || owner === "") {
      const heads = [this.head, ...this.#formerHeads];
      return heads[Number(count)] ?? this.repo.resolve(`${owner}@{${Number(count) - this.#formerHeads.length}}`);
    }
    const ref = this.refNamed(name);
    if (ref) return this.get(ref);
    const isDeleted = this.repo.refs.expand(name);
    return isDeleted ? undefined : this.repo.resolve(name);
  }
}
