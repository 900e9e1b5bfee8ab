import type { Commit } from "../../git/history.ts";
import { mapRef, parseRefspec, pushRemoteOf, type Refspec, trackingRef } from "../../git/remotes.ts";
import type { Action } from "../../shell/action.ts";
import { type GitCommand, has, valueOf, wordsOf } from "../../shell/git/command_line.ts";
import type { RepoState } from "./repo_state.ts";
import type { Timeline } from "../timeline.ts";

/** One ref that a push would set or delete on a remote. */
export interface PushUpdate {
  /** The remote's name or address. */
  remote: string;
  /** The full name on the remote. When not `known`, the words as written. */
  ref: string;
  /** False when the remote or the ref cannot be resolved. */
  known: boolean;
  /** The local ref that is pushed, when it is one. */
  source?: string;
  /** The commit that is pushed. Its id starts with `new:` when an earlier action of the call makes it. */
  commit?: string;
  deleted: boolean;
  /** `lease` is `--force-with-lease`. */
  forced: false | "force" | "lease";
  /** The local ref that mirrors `ref`. There is none for a tag, or for a remote that is given by its address. */
  tracking?: string;
  /** Where the remote's ref was when it was last fetched or pushed. */
  previous?: string;
}

/** The refs that a `git push` would set or delete. Undefined for a dry run, any other action, or outside git. */
export async function pushesOf(
  actions: readonly Action[],
  action: Action,
  timeline: Timeline,
): Promise<{ state: RepoState; updates: PushUpdate[] } | undefined> {
  const git = action.git as GitCommand | undefined;
  const state = git?.name === "push" && !has(git, "--dry-run") && await timeline.stateBefore(actions, action);
  return state ? { state, updates: resolvePush(git, state) } : undefined;
}

/** The updates that a `git push` stands for, in a given state. */
export function resolvePush(git: GitCommand, state: RepoState): PushUpdate[] {
  const { graph, repo: { config } } = state;
  const [named, ...words] = wordsOf(git);
  const made = graph.upstreams.get(graph.headRef)?.split("/")[2];
  const remote = named ?? valueOf(git, "--repo") ?? made ?? pushRemoteOf(config, graph.branch);
  const mirrors = has(git, "--mirror") || config.flag(`remote.${remote}.mirror`);
  const leases = git.options["--force-with-lease"]?.map((lease) => lease.split(":")[0]);

  const update = (ref: string, spec: Refspec, source?: string): PushUpdate => {
    const tracking = trackingRef(config, remote, ref);
    const leased = leases && (!leases.length || leases.some((name) => ref === name || ref === `refs/heads/${name}`));
    const commit = spec.source ? graph.resolve(source ?? spec.source) : undefined;
    const forced = spec.forced || mirrors || has(git, "--force") ? "force" : !!leased && "lease";
    const previous = tracking && graph.get(tracking);
    const known = !git.unresolved.includes(remote) && !git.adrift;
    return { remote, ref, known, source, commit, deleted: !spec.source, forced, tracking, previous };
  };

  const expand = (word: string): PushUpdate[] => {
    const spec = parseRefspec(has(git, "--delete") ? `:${word}` : word);
    if (git.unresolved.includes(word)) return [{ ...update(word, spec), known: false, commit: undefined }];
    if (spec.source.includes("*")) return expandPattern(spec);
    if (!spec.source && !spec.target) {
      return expandPattern({ ...spec, source: "refs/heads/*" }).filter(({ previous }) => previous);
    }
    const found = spec.source ? graph.refNamed(spec.source) : undefined;
    const source = found && graph.follow(found), target = spec.target ?? source ?? spec.source;
    const isTag = source ? source.startsWith("refs/tags/") : !!graph.get(`refs/tags/${target}`);
    return [update(target.startsWith("refs/") ? target : `refs/${isTag ? "tags" : "heads"}/${target}`, spec, source)];
  };

  const expandPattern = (spec: Refspec): PushUpdate[] => {
    const target = spec.target ?? spec.source;
    const updates = [...graph.list().keys()].flatMap((source) => {
      const ref = mapRef(source, spec.source, target);
      return ref ? update(ref, spec, source) : [];
    });
    const onRemote = mirrors || has(git, "--prune") ? [...graph.list(`refs/remotes/${remote}/`).keys()] : [];
    const pruned = onRemote.map((ref) => ref.replace(`remotes/${remote}/`, "heads/"))
      .filter((ref) => mapRef(ref, target, target) && !updates.some((update) => update.ref === ref));
    return [...updates, ...pruned.map((ref) => update(ref, { ...spec, source: "" }))];
  };

  const specs = words.flatMap((word, at) => word === "tag" ? [] : words[at - 1] === "tag" ? `refs/tags/${word}` : word);
  if (mirrors || has(git, "--all")) specs.push("refs/heads/*");
  if (mirrors || has(git, "--tags")) specs.push("refs/tags/*");
  return (specs.length ? specs : defaultSpecs(git, state, remote)).flatMap(expand);
}

/** The commits that an update takes off the remote's ref. With any, the remote refuses a push that is not forced. */
export function droppedBy({ previous, commit }: PushUpdate, { graph, repo }: RepoState): Commit[] {
  return previous && commit ? repo.history.only(graph.reach([previous]).stored, graph.reach([commit]).stored) : [];
}

function defaultSpecs(git: GitCommand, { graph, repo: { config } }: RepoState, remote: string): string[] {
  const configured = config.all(`remote.${remote}.push`);
  if (configured.length) return configured;
  const style = git.config["push.default"] ?? config.get("push.default");
  if (style === "matching") return [":"];
  if (style === "nothing" || !graph.branch) return [];
  const made = graph.upstreams.get(graph.headRef)?.replace(/^refs\/remotes\/[^/]*/, "refs/heads");
  const upstream = /^(upstream|tracking)$/.test(style ?? "") && (made ?? config.get(`branch.${graph.branch}.merge`));
  return [`${graph.headRef}:${upstream || graph.headRef}`];
}
