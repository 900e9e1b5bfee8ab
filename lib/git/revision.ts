import type { Config } from "./config.ts";
import type { History } from "./history.ts";
import { type Refs, shortName } from "./refs.ts";
import { pushRemoteOf, trackingRef, upstreamOf } from "./remotes.ts";
import type { Repo } from "./repo.ts";
import { entryAt } from "./trees.ts";

/** The names in a repository, as they are stored or as a call would leave them. */
interface Names {
  config: Config;
  refs: Pick<Refs, "get" | "follow" | "expand" | "log">;
}

/** The object that a revision names. Dates (`@{yesterday}`) and searches (`:/text`) are not resolved. */
export function resolveRevision(repo: Repo, revision: string): string | undefined {
  const [, stage = "0", staged] = /^:(?:([0-3]):)?([^/][^]*)/.exec(revision) ?? [];
  if (staged) {
    const first = repo.index.positionOf(staged);
    return [0, 1, 2].map((offset) => repo.index.at(first + offset))
      .find((entry) => entry?.path === staged && entry.stage === Number(stage))?.id;
  }
  const [, name, steps, path] = /^([^~^:]+)([^:]*)(?::([^]*))?$/.exec(revision) ?? [];
  let id = name ? resolveName(repo, name) : undefined;
  for (const [, type, sign, count] of steps?.matchAll(/\^\{([a-z]*)\}|([~^])(\d*)|[^]/g) ?? []) {
    if (!id || (!sign && type === undefined)) return undefined;
    if (sign) id = ancestor(repo.history, id, sign, Number(count || 1));
    else if (type !== "object") id = repo.history.peel(id, type || undefined);
  }
  if (!id || path === undefined) return id;
  const tree = repo.history.peel(id, "tree");
  return tree && entryAt(repo.objects, tree, path)?.id;
}

/** The full name of the ref that a revision such as `main`, `@{u}` or `@{-1}` stands for. */
export function refNamed(repo: Names, revision: string): string | undefined {
  const { refs, config } = repo;
  const [, owner, mark] = /^(.*)@\{(u|upstream|push)\}$/i.exec(revision) ?? [];
  if (!mark) return refs.expand(revision === "@" ? "HEAD" : previousCheckout(repo, revision) ?? revision);
  const branch = shortName(refs.follow(refNamed(repo, owner || "HEAD") ?? "HEAD"));
  if (mark.toLowerCase() !== "push" || config.get("push.default") === "upstream") return upstreamOf(config, branch);
  return trackingRef(config, pushRemoteOf(config, branch), `refs/heads/${branch}`);
}

function resolveName(repo: Repo, name: string): string | undefined {
  const [, owner, moves] = /^(.*)@\{(\d+)\}$/.exec(name) ?? [];
  if (moves) {
    const ref = owner ? refNamed(repo, owner) : repo.refs.follow("HEAD");
    const log = ref ? repo.refs.log(ref) : [];
    return log[Number(moves)]?.to ?? (log[Number(moves) - 1]?.from.replace(/^0+$/, "") || undefined);
  }
  const ref = refNamed(repo, name);
  if (ref) return repo.refs.get(ref);
  const digits = /(?:^|-g)([0-9a-f]{4,64})$/i.exec(previousCheckout(repo, name) ?? name)?.[1];
  const ids = digits ? repo.objects.startingWith(digits.toLowerCase()) : [];
  const meant = ids.length > 1 ? ids.filter((id) => repo.history.peel(id, "commit")) : ids;
  return meant.length === 1 ? meant[0] : undefined;
}

function previousCheckout({ refs }: Names, name: string): string | undefined {
  const count = /^@\{-(\d+)\}$/.exec(name)?.[1];
  if (!count) return undefined;
  const left = refs.log("HEAD").flatMap(({ message }) => /^checkout: moving from (\S+)/.exec(message)?.[1] ?? []);
  return left[Number(count) - 1];
}

function ancestor(history: History, start: string, sign: string, count: number): string | undefined {
  let id = history.peel(start, "commit");
  if (sign === "^") return id && count ? history.commit(id).parents[count - 1] : id;
  for (; id && count > 0; count--) id = history.commit(id).parents[0];
  return id;
}
