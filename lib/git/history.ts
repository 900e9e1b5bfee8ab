import type { ObjectStore } from "./objects.ts";
import { UnreadableRepo } from "./unreadable.ts";

/** A commit. At the edge of a shallow clone it has no parents. */
export interface Commit {
  id: string;
  tree: string;
  parents: string[];
  /** The author's address and time, which survive an amend, a rebase and a cherry-pick. */
  author: { email: string; time: number };
  /** When it was committed, in seconds since 1970. */
  time: number;
  /** The first line of its message. */
  subject: string;
}

/** How many commits a walk goes on for after it seems to be done, since clocks disagree. */
const SLOP = 20;

/** Commits and their ancestry. */
export class History {
  readonly #shallow: Set<string>;
  readonly #commits = new Map<string, Commit>();

  constructor(private readonly objects: ObjectStore, shallow: string[]) {
    this.#shallow = new Set(shallow);
  }

  /** Follows tags, and a commit to its tree, until it finds an object of `type`; without one, any but a tag. */
  peel(id: string, type?: string): string | undefined {
    if (type === "commit" && this.#commits.has(id)) return id;
    const object = this.objects.read(id);
    if (type ? object.type === type : object.type !== "tag") return id;
    if (object.type === "commit") return type === "tree" ? this.commit(id).tree : undefined;
    const target = object.type === "tag" && /^object (\w+)/.exec(new TextDecoder().decode(object.data))?.[1];
    return target ? this.peel(target, type) : undefined;
  }

  /** The commit with this id. */
  commit(id: string): Commit {
    return this.#commits.get(id) ?? this.#parse(id);
  }

  /** The commits that `tips` lead to and `others` do not, newest first: `git rev-list TIPS --not OTHERS`. */
  only(tips: Iterable<string>, others: Iterable<string>): Commit[] {
    const hidden = new Set(others);
    const wanted = [...tips].filter((id) => !hidden.has(id));
    if (!wanted.length) return [];
    const queue: Commit[] = [], found: Commit[] = [];
    const seen = new Set<string>(), expanded = new Set<string>();
    const enqueue = (id: string) => {
      if (seen.has(id)) return;
      seen.add(id);
      const commit = this.commit(id);
      queue.splice(queue.findLastIndex((queued) => queued.time < commit.time) + 1, 0, commit);
    };
    const hide = (ids: string[]) => {
      for (let id; (id = ids.pop());) {
        if (!hidden.has(id) && expanded.has(id)) ids.push(...this.commit(id).parents);
        hidden.add(id);
      }
    };
    [...wanted, ...hidden].forEach(enqueue);
    for (let slop = SLOP, oldest = Infinity, commit; slop > 0 && (commit = queue.pop());) {
      expanded.add(commit.id);
      if (hidden.has(commit.id)) hide([...commit.parents]);
      else {
        found.push(commit);
        oldest = Math.min(oldest, commit.time);
      }
      commit.parents.forEach(enqueue);
      if (queue.findLast(({ id }) => !hidden.has(id))) slop = SLOP;
      else if (found.every(({ id }) => hidden.has(id))) break;
      else if (commit.time < oldest) slop--;
    }
    return found.filter(({ id }) => !hidden.has(id));
  }

  /** Whether `ancestor` is `descendant` or comes before it. */
  isAncestor(ancestor: string, descendant: string): boolean {
    return this.only([ancestor], [descendant]).length === 0;
  }

  /** A latest commit that both lead to. */
  mergeBase(a: string, b: string): string | undefined {
    const own = this.only([a], [b]);
    if (!own.length) return a;
    const ids = new Set(own.map(({ id }) => id));
    const shared = [...new Set(own.flatMap(({ parents }) => parents))].filter((id) => !ids.has(id));
    return shared.find((id) => !shared.some((other) => other !== id && this.isAncestor(id, other)));
  }

  #parse(id: string): Commit {
    const { type, data } = this.objects.read(id);
    const text = new TextDecoder().decode(data);
    const header = text.split("\n\n", 1)[0];
    const tree = /^tree (\w+)/.exec(header)?.[1];
    if (type !== "commit" || !tree) throw new UnreadableRepo(`object ${id.slice(0, 12)} is not a commit`);
    const [, email = "", authored = 0] = /^author [^<\n]*<([^>\n]*)> (\d+)/m.exec(header) ?? [];
    const commit = {
      id,
      tree,
      parents: this.#shallow.has(id) ? [] : Array.from(header.matchAll(/^parent (\w+)/gm), (match) => match[1]),
      author: { email, time: Number(authored) },
      time: Number(/^committer [^>\n]*> (\d+)/m.exec(header)?.[1] ?? 0),
      subject: text.slice(header.length + 2).split("\n", 1)[0],
    };
    this.#commits.set(id, commit);
    return commit;
  }
}
