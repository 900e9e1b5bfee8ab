import type { Config } from "./config.ts";
import type { Refs } from "./refs.ts";

/** What a default branch is usually called. */
export const USUAL_DEFAULTS: string[] = ["main", "master", "trunk"];

/** One `[+]source:target` of a fetch or a push. */
export interface Refspec {
  forced: boolean;
  source: string;
  target?: string;
}

/** Splits a refspec into its parts. */
export function parseRefspec(text: string): Refspec {
  const forced = text.startsWith("+");
  const colon = text.lastIndexOf(":");
  if (colon < 0) return { forced, source: text.slice(Number(forced)) };
  return { forced, source: text.slice(Number(forced), colon), target: text.slice(colon + 1) };
}

/** What `ref` becomes when `from` is mapped to `to`. Each may hold one `*`. */
export function mapRef(ref: string, from: string, to: string): string | undefined {
  const [before, after] = from.split("*");
  if (after === undefined) return ref === from ? to : undefined;
  if (!ref.startsWith(before) || !ref.slice(before.length).endsWith(after)) return undefined;
  return to.replace("*", () => ref.slice(before.length, ref.length - after.length));
}

/** The local ref that mirrors a remote's `ref`. The remote `.` is this repository. */
export function trackingRef(config: Config, remote: string, ref: string): string | undefined {
  if (remote === ".") return ref;
  const specs = config.all(`remote.${remote}.fetch`).map(parseRefspec);
  return specs.map(({ source, target }) => target && mapRef(ref, source, target)).find(Boolean);
}

/** The local ref that mirrors the branch which `branch` follows. */
export function upstreamOf(config: Config, branch: string): string | undefined {
  const [remote, merge] = ["remote", "merge"].map((key) => config.get(`branch.${branch}.${key}`));
  return remote && merge && trackingRef(config, remote, merge);
}

/** The name of a remote's default branch, or the usual names when that is not known. */
export function defaultBranches({ refs }: { refs: Refs }, remote: string): string[] {
  const named = refs.follow(`refs/remotes/${remote}/HEAD`).slice(`refs/remotes/${remote}/`.length);
  return named === "HEAD" ? USUAL_DEFAULTS : [named];
}

/** Where a `git push` that names no remote goes. */
export function pushRemoteOf(config: Config, branch?: string): string {
  return config.get(`branch.${branch}.pushRemote`) ?? config.get("remote.pushDefault") ??
    config.get(`branch.${branch}.remote`) ?? "origin";
}
