import { ifPresent, lstat } from "../../../lib/base/files.ts";
import { resolvePath } from "../../../lib/base/path.ts";
import type { Repo } from "../../../lib/git/repo.ts";

/** Those of the named hooks that exist in a folder, by their own paths and where symlinks lead. */
export function hooksIn(dir: string, names: string[]): string[] {
  const paths = names.map((name) => `${dir}/${name}`).filter((path) => lstat(path));
  return [...new Set(paths.flatMap((path) => [path, resolvePath(path, ifPresent(() => Deno.realPathSync(path)))]))];
}

/** Those of the named hooks that git would run in a repository, with the scripts that husky's stubs hand over to. */
export function activeHooks(repo: Repo, names: string[]): string[] {
  const configured = repo.config.get("core.hooksPath")?.replace(/^~(?=\/)/, repo.options.home ?? "~");
  const dir = configured ? resolvePath(repo.root, configured) : `${repo.commonDir}/hooks`;
  return [...hooksIn(dir, names), ...dir.endsWith("/.husky/_") ? hooksIn(dir.slice(0, -2), names) : []];
}
